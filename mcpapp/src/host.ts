/** Follows the host's theme, display mode and room. */

import { type App, applyDocumentTheme, applyHostFonts, applyHostStyleVariables } from '@modelcontextprotocol/ext-apps';

import { element } from './card';

export function followHost(app: App): void {
  const {
    theme,
    styles,
    displayMode,
    availableDisplayModes,
    containerDimensions: room = {}
  } = app.getHostContext() ?? {};
  if (theme) {
    applyDocumentTheme(theme);
  }
  if (styles?.variables) {
    applyHostStyleVariables(styles.variables);
  }
  if (styles?.css?.fonts) {
    applyHostFonts(styles.css.fonts);
  }

  const full = displayMode === 'fullscreen';
  const card = element('card');
  card.classList.toggle('filling', full || 'height' in room);
  card.style.setProperty('--room', 'maxHeight' in room && room.maxHeight ? `${room.maxHeight}px` : null);

  const button = element('fullscreen');
  button.hidden = !availableDisplayModes?.includes('fullscreen');
  button.textContent = full ? 'Exit full screen' : 'Full screen';
  button.onclick = () => void app.requestDisplayMode({ mode: full ? 'inline' : 'fullscreen' });
}
