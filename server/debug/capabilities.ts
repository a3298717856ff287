import type { DebugProtocol } from '@vscode/debugprotocol';

export const CAPABILITIES: DebugProtocol.Capabilities = {
  supportsConfigurationDoneRequest: true,
  supportsConditionalBreakpoints: true,
  supportsHitConditionalBreakpoints: true,
  supportsLogPoints: true,
  supportsBreakpointLocationsRequest: true,
  supportsEvaluateForHovers: true,
  supportsSetVariable: true,
  supportsStepBack: true,
  supportsExceptionInfoRequest: true,
  supportsTerminateRequest: true,
  supportsSingleThreadExecutionRequests: true,
  exceptionBreakpointFilters: [
    {
      filter: 'errors',
      label: 'Errors',
      description: 'Stops at the row or the statement that fails, also if a catch takes the error.',
      default: true,
    },
  ],
};
