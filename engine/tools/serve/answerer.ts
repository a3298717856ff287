import { Failure } from '../../algebra/failure';
import { DuckDbFailure } from '../../connectors/duckdb/connection';
import { rowJson, type ParsedRow } from '../../connectors/files/texts';
import { messageCheck, messageRows, plainMessageTest } from '../../connectors/messages';
import type { Service } from '../../project/services';
import { runDataflow } from '../../runtime/flow/dataflow';
import { selecting } from '../../runtime/flow/select';
import type { Exchange } from '../../runtime/frame';
import type { Launched } from '../../runtime/launch';
import { keepingSecrets } from '../../runtime/reports/secrets';
import { text } from '../../sql/duckdb/basics';
import type { Lane } from './lanes';
import { BadMessage, type Protocol } from './protocols';
import { isSteady } from './steady';

/** Answers the requests of one service. They share its compiled dataflow, and nothing that holds rows. */
export class Answerer {
  private readonly isSteady: boolean;
  private readonly plainTests: ReturnType<typeof plainMessageTest>[];

  constructor(
    readonly service: Service,
    private readonly launched: Launched,
  ) {
    const isLocal = (datastore: string): boolean =>
      launched.settings.environment.datastore(datastore).settings.type === 'duckdb';
    this.isSteady = isSteady(service, launched.runnable.variables, isLocal);
    this.plainTests = service.request.format.columns.map(plainMessageTest);
  }

  /** Gives the text of the reply. */
  async answer(rows: readonly ParsedRow[], protocol: Protocol, lane: Lane): Promise<string> {
    const message = await this.checked(rows, lane);
    try {
      const query = this.isSteady ? await lane.prepared(protocol, () => this.statement(protocol, lane)) : undefined;
      if (query) {
        const [lines, { head, comma = '', tail }] = [await query(message), protocol.replyLines];
        return `${head}${lines.map(([line]) => line).join(`${comma}\n`)}${lines.length > 0 ? '\n' : ''}${tail}`;
      }
    } catch (error) {
      // It has changed nothing, and a whole run words the error.
      if (!(error instanceof DuckDbFailure)) throw error;
    }
    return keepingSecrets(this.launched.settings.environment, this.run(message, rows.length, protocol, lane));
  }

  private async checked(rows: readonly ParsedRow[], lane: Lane): Promise<string> {
    const { format } = this.service.request;
    const refuse = (problems: readonly (string | null | undefined)[]): void => {
      const at = problems.findIndex(Boolean);
      if (at >= 0)
        throw new BadMessage(`${rows.length > 1 ? `Row ${at + 1}: ` : ''}${problems[at]}.`.replace(/\?\.$/, '?'));
    };
    refuse(rows.map(({ problem }) => problem));
    const sent = `[${rows.map(({ values }) => rowJson(values, format.columns)).join()}]`;
    if (rows.every(({ values }) => this.plainTests.every((isPlain, at) => isPlain(values[at])))) return sent;
    const check = await lane.prepared(this, () => Promise.resolve(messageCheck(format, '$1::VARCHAR')));
    const results = (await check?.(sent)) ?? [];
    refuse(results.map(([problem]) => problem));
    return `[${results.map(([, row]) => row).join()}]`;
  }

  private async statement(
    { replyFormat, replyLines }: Protocol,
    { bench, session }: Lane,
  ): Promise<string | undefined> {
    const { service } = this;
    const request = { query: messageRows(service.request.format, '$1::VARCHAR'), rows: 0 };
    const frame = await this.launched.frame(session.evaluator, {
      bench,
      exchange: { request, replyFormat, reply: () => undefined },
    });
    const selection = { values: (names: readonly string[]) => replyLines.values(names), ending: () => '' };
    const { sql, inputs } = await selecting(service.reply.rows, selection, { frame, session, bench });
    // A run makes a table that is missing.
    return inputs.missingTables.length === 0 && sql.includes(request.query) ? sql : undefined;
  }

  private async run(message: string, rows: number, { replyFormat }: Protocol, { session }: Lane): Promise<string> {
    const { launched } = this;
    const { runnable } = launched;
    let reply = '';
    const request = { query: messageRows(this.service.request.format, text(message)), rows };
    const exchange: Exchange = { request, replyFormat, reply: (written) => (reply = written) };
    if (runnable.kind !== 'dataflow') throw new Failure('execution', `${runnable.name} is no dataflow.`);
    await runDataflow(runnable, await launched.frame(session.evaluator, { exchange }), session, {
      announce: () => () => undefined,
    });
    return reply;
  }
}
