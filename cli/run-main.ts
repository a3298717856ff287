import { run } from './commands/run';
import { runProgram } from './program';

runProgram([run]);
