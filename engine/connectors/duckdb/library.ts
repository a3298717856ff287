// Importing this loads DuckDB's machine code, so it is imported where a statement needs it.
import { textDecoder } from '@duckdb/node-api/lib/vectors/dataAccessors';

export {
  DuckDBBlobValue,
  DuckDBInstance,
  DuckDBScalarFunction,
  VARCHAR,
  DuckDBTimestampTZValue,
  DuckDBTimestampValue,
  ResultReturnType,
  StatementType,
} from '@duckdb/node-api';

// The driver's own decoder drops a U+FEFF from the start of every value.
const exactDecoder = new TextDecoder('utf-8', { ignoreBOM: true });
textDecoder.decode = exactDecoder.decode.bind(exactDecoder);
