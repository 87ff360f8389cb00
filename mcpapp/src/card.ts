/** What surrounds the visualization: its name, the buttons, the code and a line of status. */

import type { App } from '@modelcontextprotocol/ext-apps';

import { toText } from './bytes';
import type { Server } from './server';
import { Stage } from './stage';

/** The result of a `show` that succeeded. */
export interface Shown {
  id: string;
  url: string;
  name: string;
  description: string;
  zoom: number;
}

export const element = <T extends HTMLElement>(id: string): T => document.getElementById(id) as T;

/** One quiet line in place of the card. */
export function showStrip(text: string): void {
  Object.assign(element('strip'), { textContent: text, hidden: false });
  element('card').hidden = true;
}

export class Card {
  readonly stage: Stage;

  constructor(
    private readonly app: App,
    private readonly server: Server,
    private readonly shown: Shown
  ) {
    const name = shown.name || 'Visualization';
    Object.assign(element('name'), { textContent: name, title: shown.description });
    this.stage = new Stage(element('stage'), element('picture'), name);

    const zoom = element<HTMLSelectElement>('zoom');
    zoom.value = String(shown.zoom);
    zoom.onchange = () => this.stage.setZoom(Number(zoom.value));
    this.stage.setZoom(shown.zoom);

    // The link's key is for the click. It is not put on a screen that others may see.
    Object.assign(element('link'), { href: shown.url, textContent: shown.url.replace(/&key=.*/, '') });
    element('link').onclick = element('open').onclick = event => {
      event.preventDefault();
      void this.openInBrowser();
    };
    element('toggle-code').onclick = () => void this.toggleCode();
    element('strip').hidden = true;
    element('card').hidden = false;
  }

  say(text: string, { link = false, retry = false } = {}): void {
    element('status').textContent = text;
    element('notice').hidden = !text;
    element('link').hidden = !link;
    element('retry').hidden = !retry;
  }

  offerRetry(text: string): Promise<unknown> {
    this.say(text, { retry: true });
    return new Promise(resolve => (element('retry').onclick = resolve));
  }

  replaceWith(text: string): void {
    showStrip(this.shown.name ? `${this.shown.name}: ${text}` : text);
  }

  private async openInBrowser(): Promise<void> {
    const { isError } = await this.app.openLink({ url: this.shown.url }).catch(() => ({ isError: true }));
    if (isError) {
      this.say('This chat did not open the link. Copy it from here:', { link: true, retry: !element('retry').hidden });
    }
  }

  private async toggleCode(): Promise<void> {
    const panel = element('code');
    panel.hidden = !panel.hidden;
    element('toggle-code').ariaExpanded = String(!panel.hidden);
    if (panel.hidden || panel.dataset.loaded) {
      return;
    }
    panel.textContent = 'Loading…';
    try {
      panel.textContent = toText(await this.server.unpack(await this.server.call('code')));
      panel.dataset.loaded = 'true';
    } catch (error) {
      panel.textContent = `The code is not available. ${(error as Error).message}`;
    }
  }
}
