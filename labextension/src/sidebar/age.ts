const MINUTE = 60_000;
const HOUR = 60 * MINUTE;
const DAY = 24 * HOUR;

/** Databases from other tools hold times without a zone, which are in UTC. */
export function parseTime(text: string): Date {
  return new Date(/(Z|[+-]\d\d:\d\d)$/.test(text) ? text : `${text.replace(' ', 'T')}Z`);
}

export function age(time: Date, now: number): string {
  const elapsed = now - time.getTime();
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

const DATE = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium' });
