import { randomUUID } from 'node:crypto';
import { appendFileSync, mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { failureOf } from '../../algebra/failure';
import { pathIn } from '../../connectors/files/mask';
import type { OpenLineageOptions } from '../../project/definitions/monitoring';
import type { Happening, RunStatus } from '../../workspace/run-events';
import { Frame } from '../frame';
import type { Launch, Launched } from '../launch';
import { passwordOf } from '../password';
import type { Purpose } from '../session';
import { datasetsOf } from './datasets';
import { facet, PRODUCER } from './facets';
import { post } from './post';
import { withoutSecretValues } from './secrets';

const EVENT_TYPES = { succeeded: 'COMPLETE', failed: 'FAIL', cancelled: 'ABORT' } as const;

/** Tells of a run, and of each of its dataflows as a run within it. After one failure it says so, and sends no more. */
export class OpenLineage {
  private readonly options: OpenLineageOptions;
  private readonly frame: Frame;
  private readonly runId = randomUUID();
  private hasFailed = false;

  constructor(
    private readonly launch: Launch,
    private readonly launched: Launched,
    private readonly emit: (happening: Happening) => void,
  ) {
    const { environment } = launched.settings;
    this.options = environment.openLineage as OpenLineageOptions;
    this.frame = Frame.root(launched.runnable.name, environment, undefined);
  }

  start(): Promise<void> {
    return this.ofWhole('START');
  }

  end(status: RunStatus): Promise<void> {
    return this.ofWhole(EVENT_TYPES[status]);
  }

  readonly onDataflow: NonNullable<Purpose['onDataflow']> = async (dataflow, frame, session) => {
    const { runnable } = this.launched;
    const parent = facet('ParentRunFacet', { run: { runId: this.runId }, job: this.job(runnable) });
    const [run, job] = [
      { runId: randomUUID(), facets: runnable.kind === 'dataflow' ? {} : { parent } },
      this.job(dataflow),
    ];
    await this.send(async () => ({ eventType: 'START', run, job, ...(await datasetsOf(dataflow, frame, session)) }));
    return (outcome) =>
      this.send(async () => {
        if (!('error' in outcome))
          return { eventType: 'COMPLETE', run, job, ...(await datasetsOf(dataflow, frame, session, outcome)) };
        const { message = 'Rowline has a fault.', failureClass } = failureOf(outcome.error) ?? {};
        const errorMessage = facet('ErrorMessageRunFacet', {
          message: withoutSecretValues(message, frame.environment),
          programmingLanguage: 'Rowline',
        });
        return {
          eventType: failureClass === 'cancelled' ? 'ABORT' : 'FAIL',
          run: { ...run, facets: { ...run.facets, errorMessage } },
          job,
        };
      });
  };

  private async ofWhole(eventType: string): Promise<void> {
    const { runnable } = this.launched;
    if (runnable.kind !== 'dataflow')
      await this.send(() => ({ eventType, run: { runId: this.runId }, job: this.job(runnable) }));
  }

  private job({ name, kind }: Launched['runnable']): object {
    const jobType = facet('JobTypeJobFacet', {
      processingType: 'BATCH',
      integration: 'ROWLINE',
      jobType: kind.toUpperCase(),
    });
    return { namespace: this.options.namespace, name, facets: { jobType } };
  }

  private async send(parts: () => object | Promise<object>): Promise<void> {
    const { options, frame } = this;
    if (this.hasFailed) return;
    try {
      const schemaURL = 'https://openlineage.io/spec/2-0-2/OpenLineage.json#/$defs/RunEvent';
      const event = { eventTime: new Date().toISOString(), producer: PRODUCER, schemaURL, ...(await parts()) };
      if (options.file) {
        const path = pathIn(this.launch.folder, frame.fill(options.file.value));
        mkdirSync(dirname(path), { recursive: true });
        appendFileSync(path, `${JSON.stringify(event)}\n`);
      }
      const token = options.token && passwordOf(options.token, 'The token', frame.environment).trim();
      if (options.url) await post(frame.fill(options.url.value), event, token);
    } catch (error) {
      const failure = failureOf(error);
      if (!failure) throw error;
      this.hasFailed = true;
      this.emit({
        kind: 'warning',
        object: frame.object.name,
        message: `No more OpenLineage events are sent for this run. ${failure.message}`,
      });
    }
  }
}
