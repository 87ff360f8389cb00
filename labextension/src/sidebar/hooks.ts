import { type RefObject, useEffect, useState } from 'react';

/** Whether an element is in the list's view, or about to be scrolled into it. */
export function useNear(ref: RefObject<Element>): boolean {
  const [near, setNear] = useState(false);
  useEffect(() => {
    const element = ref.current!;
    const observer = new IntersectionObserver(seen => setNear(seen.at(-1)!.isIntersecting), {
      root: element.closest('.pls-List'),
      rootMargin: '600px 0px'
    });
    observer.observe(element);
    return () => observer.disconnect();
  }, [ref]);
  return near;
}

/** The time, to within half a minute. */
export function useNow(): number {
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    const timer = window.setInterval(() => setNow(Date.now()), 30_000);
    return () => window.clearInterval(timer);
  }, []);
  return now;
}
