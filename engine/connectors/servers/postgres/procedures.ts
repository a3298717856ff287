import { quoted } from '../../../sql/servers/standard';
import { proceduresIn, type Procedures } from '../procedures';

export const procedures: Procedures = {
  find: async (ask, { schema, name }) =>
    proceduresIn(
      await ask(`SELECT p.oid, nspname, proname,
          CASE WHEN type IS NULL THEN NULL WHEN mode = 'o' THEN 'out' WHEN mode = 'b' THEN 'inout' ELSE 'in' END, format_type(type, -1)
        FROM pg_proc p JOIN pg_namespace n ON n.oid = pronamespace
        LEFT JOIN unnest(coalesce(proallargtypes, CAST(proargtypes AS oid[])), proargmodes) WITH ORDINALITY AS a (type, mode, place) ON true
        WHERE prokind = 'p' AND lower(nspname) = lower(${quoted(schema)}) AND lower(proname) = lower(${quoted(name)}) ORDER BY 1, place`),
    ),
  call: (name, args) =>
    `CALL ${name}(${args.map(({ parameter, sql }) => `CAST(${sql} AS ${parameter.sqlType})`).join(', ')})`,
};
