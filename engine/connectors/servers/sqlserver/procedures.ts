import { proceduresIn, type Procedures } from '../procedures';
import { text, TYPE_NAME, typeJoin, view } from './catalog';

export const procedures: Procedures = {
  hasReturnCode: true,
  find: async (ask, { database, schema, name }) =>
    proceduresIn(
      await ask(`SELECT o.object_id, s.name, o.name, p.mode, p.type_name
        FROM ${view(database, 'objects')} o JOIN ${view(database, 'schemas')} s ON s.schema_id = o.schema_id
        LEFT JOIN (SELECT c.object_id, c.parameter_id, CASE WHEN c.is_output = 1 THEN 'inout' ELSE 'in' END AS mode, ${TYPE_NAME} AS type_name
          FROM ${view(database, 'all_parameters')} c ${typeJoin(database)}) p ON p.object_id = o.object_id AND p.parameter_id > 0
        WHERE o.type IN ('P', 'PC') AND lower(s.name) = lower(${text(schema)}) AND lower(o.name) = lower(${text(name)}) ORDER BY 1, p.parameter_id`),
    ),
  // An argument has to be a constant or a variable.
  call(name, args) {
    const variables = args.map(({ parameter, sql }, at) => `, @v${at} ${parameter.sqlType} = ${sql}`).join('');
    const given = args.map(({ parameter }, at) => `@v${at}${parameter.direction === 'in' ? '' : ' OUTPUT'}`);
    const outs = args.map(({ parameter }, at) => (parameter.direction === 'in' ? '' : `, @v${at}`)).join('');
    return `DECLARE @code int${variables}; EXEC @code = ${name} ${given.join(', ')}; SELECT @code${outs}`;
  },
};
