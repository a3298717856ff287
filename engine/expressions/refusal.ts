import { Failure } from '../algebra/failure';
import { INVALID, type Scalar } from '../algebra/scalar';
import type { Code, Report } from '../syntax/diagnostics';
import type { Span } from '../syntax/place';

/** Functions refuse bad arguments in one way at validation and in a run. Here the refusal becomes a diagnostic. */
export function refusing(code: Code, span: Span, report: Report, bind: () => Scalar): Scalar {
  try {
    return bind();
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    report(code, span, error.message);
    return INVALID;
  }
}
