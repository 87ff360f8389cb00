const MINUTE = 60_000;
const HOUR = 60 * MINUTE;
const DAY = 24 * HOUR;
const DATE = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium' });
const MOMENT = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short' });

/** Databases from other tools hold times without a zone, which are in UTC. */
function parse(text: string): number {
  return Date.parse(/(Z|[+-]\d\d:\d\d)$/.test(text) ? text : `${text.replace(' ', 'T')}Z`);
}

export function ageOf(text: string, now: number): string {
  const time = parse(text);
  const elapsed = now - time;
  if (Number.isNaN(elapsed)) {
    return '';
  } else if (elapsed < MINUTE) {
    return 'just now';
  } else if (elapsed < HOUR) {
    return `${Math.floor(elapsed / MINUTE)} min ago`;
  } else if (elapsed < DAY) {
    return `${Math.floor(elapsed / HOUR)} h ago`;
  } else if (elapsed < 7 * DAY) {
    return elapsed < 2 * DAY ? '1 day ago' : `${Math.floor(elapsed / DAY)} days ago`;
  }
  return DATE.format(time);
}

export function exactly(text: string): string {
  const time = parse(text);
  return Number.isNaN(time) ? '' : MOMENT.format(time);
}
