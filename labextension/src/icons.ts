import { LabIcon } from '@jupyterlab/ui-components';

// The path is relative to the compiled file in lib/.
import chart from '../labextension/style/chart.svg';
import plug from '../labextension/style/plug.svg';

export const chartIcon = new LabIcon({ name: 'panel-live-server:chart', svgstr: chart });
export const plugIcon = new LabIcon({ name: 'panel-live-server:plug', svgstr: plug });
