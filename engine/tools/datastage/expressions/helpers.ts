import { DATE, INT, VARCHAR, type Type } from '../../../algebra/types';

interface Helper {
  readonly returns: Type;
  /** Its file, without `returns`. */
  readonly text: string;
}

/** DataStage's functions that no short expression stands for. A project gets those that it calls. */
export const HELPERS = {
  ds_substring: {
    returns: VARCHAR,
    text: `description: DataStage's text[start, length]. Past the end it is the empty text.
parameters: { $Text: varchar, $Start: bigint, $Length: bigint }
script: |
  if ($Text is null or $Start is null or $Length is null) return null;
  return nvl(substr($Text, greatest($Start, 1), greatest($Length, 0)), '');
`,
  },
  ds_right: {
    returns: VARCHAR,
    text: `description: DataStage's Right.
parameters: { $Text: varchar, $Length: bigint }
script: |
  if ($Text is not null and ($Length <= 0 or $Text = '')) return '';
  return substr($Text, -$Length);
`,
  },
  ds_field: {
    returns: VARCHAR,
    text: `description: DataStage's Field. Empty fields count, and one past the last is the empty text.
parameters: { $Text: varchar, $Delimiter: varchar, $First: bigint, $Count: { type: bigint, default: 1 } }
variables: { $Mark: varchar, $From: bigint, $To: bigint }
script: |
  if ($Text is null or $Delimiter = '') return $Text;
  $Mark = substr($Delimiter, 1, 1);
  $From = ifthenelse($First > 1, ds_index($Text, $Mark, $First - 1), 0);
  if ($First > 1 and $From = 0) return '';
  $To = ds_index($Text, $Mark, greatest($First, 1) + greatest($Count, 1) - 1);
  return nvl(substr($Text, $From + 1, ifthenelse($To = 0, length($Text), $To - 1) - $From), '');
`,
  },
  ds_index: {
    returns: INT,
    text: `description: DataStage's Index, which is where that occurrence starts, or 0.
parameters: { $Text: varchar, $Part: varchar, $Occurrence: bigint }
variables: { $At: { type: int, default: 0 }, $Found: { type: bigint, default: 0 } }
script: |
  if ($Text is null or $Part is null) return null;
  while ($Found < $Occurrence and $At is not null)
  begin
    $At = index($Text, $Part, $At + 1);
    $Found = $Found + 1;
  end
  return nvl($At, 0);
`,
  },
  ds_count: {
    returns: INT,
    text: `description: DataStage's Count.
parameters: { $Text: varchar, $Part: varchar }
script: |
  if ($Part = '') return length($Text);
  return cast((length($Text) - length(replace_substr($Text, $Part, ''))) / length($Part), 'int');
`,
  },
  ds_compare: {
    returns: INT,
    text: `description: As BASIC compares, which is by number if both texts are numbers. It gives -1, 0 or 1.
parameters: { $A: varchar, $B: varchar }
variables: { $Difference: "decimal(38,10)" }
script: |
  if ($A is null or $B is null) return null;
  if (match_regex($A || ' ' || $B, '[-+]?([0-9]{1,27}[.]?[0-9]*|[.][0-9]+) [-+]?([0-9]{1,27}[.]?[0-9]*|[.][0-9]+)') = 0)
    return decode($A < $B, -1, $A > $B, 1, 0);
  $Difference = cast($A, 'decimal(37,10)') - cast($B, 'decimal(37,10)');
  return decode($Difference < 0, -1, $Difference > 0, 1, 0);
`,
  },
  ds_str: {
    returns: VARCHAR,
    text: `description: DataStage's Str, which repeats a text.
parameters: { $Text: varchar, $Times: bigint }
script: |
  if ($Text = '' or $Times <= 0) return '';
  return rpad('', $Times * length($Text), $Text);
`,
  },
  ds_add_months: {
    returns: DATE,
    text: `description: Keeps the day of the month where it can, also for a month's last.
parameters: { $Day: date, $Months: bigint }
variables: { $Later: date }
script: |
  $Later = add_months($Day, $Months);
  return $Later - greatest(day_in_month($Later) - day_in_month($Day), 0);
`,
  },
  ds_date: {
    returns: DATE,
    text: `description: DataStage's DateFromComponents.
parameters: { $Year: bigint, $Month: bigint, $Day: bigint }
script: return to_date(to_char($Year * 10000 + $Month * 100 + $Day, '00000000'), 'YYYYMMDD');
`,
  },
} satisfies Record<string, Helper>;

export type HelperName = keyof typeof HELPERS;
