/** For a key that has to be there. A default would turn a fault of Rowline's into a wrong count or an empty query. */
export function prepared<K, V>(map: ReadonlyMap<K, V>, key: K): V {
  const value = map.get(key);
  if (value === undefined) throw new Error('A part of the dataflow was not prepared');
  return value;
}
