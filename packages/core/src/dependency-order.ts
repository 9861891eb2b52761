/**
 * Keeps the order of `items`, except that each comes after those that it depends on. Every item is returned once, even
 * on a cycle. `onCycle` is given each cycle as a path that ends where it starts.
 */
export function inDependencyOrder<T>(
  items: Iterable<T>,
  dependenciesOf: (item: T) => Iterable<T>,
  onCycle?: (cycle: T[]) => void,
): T[] {
  const ordered = new Set<T>();
  // An imported backlog can hold a chain that is too long for recursion, so the search keeps its own stack.
  const stack: { item: T; dependencies: Iterator<T> }[] = [];
  const started = new Set<T>();

  function visit(item: T): void {
    if (!started.has(item)) {
      started.add(item);
      stack.push({ item, dependencies: dependenciesOf(item)[Symbol.iterator]() });
    } else if (onCycle && !ordered.has(item)) {
      const path = stack.map((frame) => frame.item);
      onCycle([...path.slice(path.indexOf(item)), item]);
    }
  }

  for (const item of items) {
    visit(item);
    for (let frame = stack.at(-1); frame; frame = stack.at(-1)) {
      const next = frame.dependencies.next();
      if (next.done) {
        ordered.add(frame.item);
        stack.pop();
      } else visit(next.value);
    }
  }
  return [...ordered];
}
