import { once } from 'node:events';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { SMTPServer, type SMTPServerOptions } from 'smtp-server';

/** A mail server on loopback for the tests of one `describe`. It refuses every address that starts with `nobody`. */
export function useMailServer(options: SMTPServerOptions = {}) {
  const mails: { to: string[]; user?: string; text: string }[] = [];
  const server = new SMTPServer({
    authOptional: true,
    allowInsecureAuth: true,
    disableReverseLookup: true,
    disabledCommands: ['STARTTLS'],
    onRcptTo: ({ address }, _, done) => done(address.startsWith('nobody') ? new Error('No such user') : undefined),
    onData(stream, { envelope, user }, done) {
      void text(stream).then((raw) => {
        mails.push({ to: envelope.rcptTo.map(({ address }) => address), user, text: raw.replaceAll('=\r\n', '') });
        done();
      });
    },
    ...options,
  });
  before(() => once(server.listen(0, '127.0.0.1'), 'listening'));
  beforeEach(() => void mails.splice(0));
  after((done) => server.close(() => done()));

  const settings = (more: object = {}) => {
    const { port } = server.server.address() as AddressInfo;
    const smtp = { host: '127.0.0.1', port, security: 'none', from: 'etl@example.com', ...more };
    return { 'rowline.yaml': JSON.stringify({ version: 1, smtp }) };
  };
  return { mails, settings };
}
