import { quoted } from '../../../sql/servers/standard';
import { proceduresIn, type Procedures } from '../procedures';

export const procedures: Procedures = {
  find: async (ask, { schema, name }) =>
    proceduresIn(
      await ask(`SELECT routine_schema, routine_schema, routine_name, parameter_mode, p.dtd_identifier
        FROM information_schema.routines r LEFT JOIN information_schema.parameters p
          ON p.specific_schema = r.routine_schema AND p.specific_name = r.specific_name AND p.routine_type = r.routine_type
        WHERE r.routine_type = 'PROCEDURE' AND lower(routine_schema) = lower(${quoted(schema)}) AND lower(routine_name) = lower(${quoted(name)})
        ORDER BY 1, ordinal_position`),
    ),
  call(name, args) {
    const values = args.map(({ parameter, sql }, at) => (parameter.direction === 'in' ? sql : `@rowline_${at}`));
    const outs = args.flatMap(({ parameter, sql }, at) =>
      parameter.direction === 'in' ? [] : [{ variable: `@rowline_${at}`, sql }],
    );
    const setting = outs.map(({ variable, sql }) => `SET ${variable} = ${sql}; `).join('');
    return `${setting}CALL ${name}(${values.join(', ')}); SELECT ${[...outs.map(({ variable }) => variable), '0'].join(', ')}`;
  },
};
