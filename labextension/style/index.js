import './sidebar.css';
import './card.css';
import './views.css';
import './dialogs.css';
