import { Failure } from '../../algebra/failure';
import { concealed } from '../../connectors/concealed';
import { PROJECT_FILE } from '../../project/object-files';
import { describeEvent, type RunEvent } from '../../workspace/run-events';
import { readRunLog } from '../../workspace/run-log';
import type { Frame } from '../frame';
import { passwordOf } from '../password';
import { needed, type Effect } from './effect';

const PORTS = { tls: 465, starttls: 587, none: 25 };
const TIMEOUT_MILLISECONDS = 30_000;

export interface Mail {
  readonly to: string;
  readonly subject: string;
  readonly text: string;
}

export async function sendMail(mail: Mail, frame: Frame): Promise<void> {
  const { smtp } = frame.environment;
  if (!smtp)
    throw new Failure('execution', `No mail server is set. Add 'smtp' to ${PROJECT_FILE}, with 'host' and 'from'.`);
  const { security, port = PORTS[security], user, password } = smtp;
  const host = frame.fill(smtp.host.value);
  const pass = password && passwordOf(password, "The mail server's password", frame.environment);

  const login = user && { user: frame.fill(user.value), pass };
  // A login sends the password in base64, alone or behind the name.
  const secrets = pass
    ? [pass, ...[pass, `\0${login?.user}\0${pass}`].map((each) => Buffer.from(each).toString('base64'))]
    : [];

  const { createTransport } = await import('nodemailer');
  const transport = createTransport({
    host,
    port,
    secure: security === 'tls',
    requireTLS: security === 'starttls',
    ignoreTLS: security === 'none',
    auth: login,
    connectionTimeout: TIMEOUT_MILLISECONDS,
    socketTimeout: TIMEOUT_MILLISECONDS,
  });
  const { rejected: refused } = await transport
    .sendMail({ ...mail, from: frame.fill(smtp.from.value) })
    .catch((error: Error) => {
      throw new Failure(
        'connection',
        `The mail to ${mail.to} was not sent through ${host}:${port}. ${concealed(error.message.trim(), secrets)}`,
      );
    });
  if (refused.length > 0)
    throw new Failure('connection', `${host} refused the mail for ${refused.join(', ')}. The other recipients got it.`);
}

export const smtpTo: Effect = {
  changes: true,
  pretend: () => '0',
  leavesRowline: true,
  async perform([to, subject, message, traceLines, errorLines], frame, { launch, purpose }) {
    const section = (title: string, count: number, isWanted: (event: RunEvent) => boolean): string[] => {
      const events = count > 0 ? readRunLog(launch.folder, purpose.run).filter(isWanted).slice(-count) : [];
      return events.length > 0 ? ['', title, ...events.map((event) => `${event.time} ${describeEvent(event)}`)] : [];
    };
    const lines = [
      message ?? '',
      ...section('Trace:', Number(traceLines ?? 0), () => true),
      ...section('Errors:', Number(errorLines ?? 0), ({ kind }) => kind === 'error' || kind === 'caught'),
    ];
    await sendMail({ to: needed(to, 'The list of recipients'), subject: subject ?? '', text: lines.join('\n') }, frame);
    return '0';
  },
};
