import { identifier } from '../../../sql/dialect';
import { quoted } from '../../../sql/servers/standard';
import { foreignKeysIn, listedIn, type Catalog, type Path } from '../driver';

export function relationOf({ schema, name }: Path): string {
  return `CAST(${quoted(`${identifier(schema)}.${identifier(name)}`)} AS regclass)`;
}

function isSelfContained(path: Path): string {
  return `SELECT relkind = 'r' AND NOT relhasrules
      AND NOT EXISTS (SELECT 1 FROM pg_inherits WHERE own.oid IN (inhrelid, inhparent))
      AND NOT EXISTS (SELECT 1 FROM pg_trigger WHERE tgrelid = own.oid AND NOT tgisinternal)
      AND NOT EXISTS (SELECT 1 FROM pg_constraint WHERE confrelid = own.oid AND concat(confdeltype, confupdtype) ~ '[cnd]')
    FROM pg_class own WHERE own.oid = ${relationOf(path)}`;
}

export const catalog: Catalog = {
  partsOf: ({ schema, name }) => [schema, name],

  schemas: async (ask) => (await ask('SELECT nspname FROM pg_namespace')).map(String),

  async tables(ask, _, wanted) {
    const where = wanted
      ? `lower(nspname) = lower(${quoted(wanted.schema)}) AND lower(relname) = lower(${quoted(wanted.name)})`
      : "nspname !~ '^pg_' AND nspname <> 'information_schema' AND NOT relispartition";
    return listedIn(
      await ask(`SELECT nspname, relname, CAST(relkind IN ('v', 'm') AS integer)
        FROM pg_class JOIN pg_namespace n ON n.oid = relnamespace
        WHERE relkind IN ('r', 'p', 'f', 'v', 'm') AND ${where} ORDER BY 1, 2`),
    );
  },

  // A domain counts as the type that it is made from.
  async describe(ask, path) {
    const rows = await ask(`WITH RECURSIVE typed (number, type, modifier) AS (
        SELECT attnum, atttypid, atttypmod FROM pg_attribute WHERE attrelid = ${relationOf(path)} AND attnum > 0 AND NOT attisdropped
        UNION ALL SELECT number, typbasetype, typtypmod FROM typed JOIN pg_type t ON t.oid = type WHERE typtype = 'd')
      SELECT attname, format_type(type, modifier), attnotnull,
        CASE WHEN collname <> 'default' THEN format('%s.%I', CAST(collnamespace AS regnamespace), collname) END,
        typname = 'citext' OR NOT collisdeterministic,
        attidentity <> '' OR pg_get_serial_sequence(CAST(CAST(attrelid AS regclass) AS text), attname) IS NOT NULL,
        attgenerated <> '', array_position(conkey, attnum), (${isSelfContained(path)})
      FROM typed JOIN pg_type t ON t.oid = type AND typtype <> 'd'
      JOIN pg_attribute ON attrelid = ${relationOf(path)} AND attnum = number
      LEFT JOIN pg_collation c ON c.oid = attcollation
      LEFT JOIN pg_constraint ON conrelid = attrelid AND contype = 'p'
      ORDER BY attnum`);
    const columns = rows.map(([name, sqlType, isRequired, collation, ignoresCase, isIdentity, isComputed]) => ({
      name: String(name),
      sqlType: String(sqlType),
      isRequired: isRequired === 'true',
      collation: collation ?? undefined,
      ignoresCase: ignoresCase === 'true',
      isIdentity: isIdentity === 'true',
      isComputed: isComputed === 'true',
    }));
    const keys = rows.filter((row) => row[7]).sort((a, b) => Number(a[7]) - Number(b[7]));
    return { columns, keys: keys.map(([name]) => String(name)), isSelfContained: rows[0]?.[8] === 'true' };
  },

  foreignKeys: async (ask, path) =>
    foreignKeysIn(
      await ask(`SELECT conname, own.attname, nspname, relname, other.attname
        FROM pg_constraint CROSS JOIN unnest(conkey, confkey) WITH ORDINALITY AS pair (own, other, place)
        JOIN pg_attribute own ON own.attrelid = conrelid AND own.attnum = pair.own
        JOIN pg_attribute other ON other.attrelid = confrelid AND other.attnum = pair.other
        JOIN pg_class c ON c.oid = confrelid JOIN pg_namespace n ON n.oid = relnamespace
        WHERE contype = 'f' AND conparentid = 0 AND conrelid = ${relationOf(path)} ORDER BY conname, place`),
    ),
};
