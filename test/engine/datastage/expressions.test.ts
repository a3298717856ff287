import assert from 'node:assert/strict';
import { design, FILE, Imported, reading, TRANSFORMER, writing } from '../../support/dsx';

const INPUT = 'name varchar(30); none varchar(9)?; n int; price decimal(7,2); day date';

const transforming = (columns: string) =>
  design('Job', { In: FILE, T: TRANSFORMER, Out: FILE }, [reading('In', 'T', INPUT), writing('T', 'Out', columns)]);

/** The values are worked out from IBM's descriptions of the functions. An empty one is NULL, and "" the empty text. */
const CASES = {
  'varchar(60)?': [
    ['"a" : in.n : \'"\'', '"a7"""'],
    ['"a" : in.none', ''],
    ['in.name[3, 3]', 'Ann'],
    ['in.name[0, 3]', '  A'],
    ['in.name[50, 3]', '""'],
    ['"abcdef"[2]', 'ef'],
    ['"a-b-c-d"["-", 2, 2]', 'b-c'],
    ['Trim(in.name)', 'Ann Lee'],
    ['Trim("..a..b..", ".")', 'a.b'],
    ['Trim("..a..b..", ".", "A")', 'ab'],
    ['Trim("..a..b..", ".", "T")', '..a..b'],
    ['Trim("éaééb", "é")', 'aéb'],
    ['TrimF(in.name) : "|"', 'Ann  Lee |'],
    ['StripWhiteSpace(in.name)', 'AnnLee'],
    ['Field("a::c", ":", 2)', '""'],
    ['Field("a::c", ":", 3)', 'c'],
    ['Field("a::c", ":", 4)', '""'],
    ['Left("abc", 5) : Right("abc", 5) : Right("abc", 0)', 'abcabc'],
    ['Convert("abc", "x", "aabbd")', 'xxd'],
    ['Str("ab", 3) : Space(2) : PadString("c", "!", 2)', 'ababab  c!!'],
    ['UpCase("é") : DownCase("É")', 'Éé'],
    ['NullToEmpty(in.none) : NullToValue(in.none, "z")', 'z'],
    ['If in.n > 7 Then "big" Else If in.n = 7 Then "seven" Else "small"', 'seven'],
    ['If IsNull(in.none) And Not(in.n <> 7) Then "y" Else SetNull()', 'y'],
    ['DecimalToString(in.price)', '-00012.50'],
    ['DecimalToString(in.price, "suppress_zero")', '-12.5'],
    ['DateToString(in.day, "%dd.%mm.%yyyy")', '31.01.2024'],
    ['"[$x] \\ {$y}"', '[$x] \\ {$y}'],
  ],
  'varchar(4)?': [
    ['in.name', '  An'],
    ['Trim(in.name) : "x"', 'Ann '],
    ['Len(DSJobStartTimestamp)', '19'],
  ],
  'int?': [
    ['Len(in.name) + 2 * -in.n', '-3'],
    ['Index("banana", "an", 2)', '4'],
    ['Index("banana", "an", 3)', '0'],
    ['Count("a,b,c", ",") * 10 + DCount("a,b,c", ",")', '23'],
    ['Mod(in.n, 4) + Div(in.n, 2)', '6'],
    ['in.n / 2', '3'],
    ['Floor(in.price) + Ceil(in.price)', '-25'],
    ['IsValid("int8", "128") + 2 * IsValid("int8", "-128") + 4 * IsValid("date", "2023-02-29")', '2'],
    ['Num("1.5") + 2 * Alpha("a1") + 4 * AlNum("a1")', '5'],
    ['DaysSinceFromDate(in.day, "2023-12-31")', '31'],
    ['WeekdayFromDate(in.day)', '3'],
    ['WeekdayFromDate(in.day, "Mon")', '2'],
    ['JulianDayFromDate(in.day)', '2460341'],
    ['@INROWNUM', '1'],
    ['"12120101003"', '12120101003'],
  ],
  'decimal(9,1)?': [
    ['StringToDecimal("1.99")', '1.9'],
    ['DecimalToDecimal(1.95, "round_inf")', '2.0'],
    ['DecimalToDecimal(-1.91, "floor")', '-2.0'],
    ['StringToDecimal("1.99") * 100', '199.0'],
    ['in.price * in.n', '-87.5'],
  ],
  'date?': [
    ['StringToDate("1.2.2024", "%d.%m.%yyyy")', '2024-02-01'],
    ['DateOffsetByComponents(in.day, 0, 1, 0)', '2024-02-29'],
    ['DateOffsetByComponents("2023-02-28", 0, 1, 0)', '2023-03-28'],
    ['DateFromDaysSince(-31, in.day)', '2023-12-31'],
    ['DateFromComponents(2024, 3, in.n)', '2024-03-07'],
  ],
};

describe("DataStage's expressions", function () {
  this.timeout(60_000);

  for (const [type, cases] of Object.entries(CASES)) {
    it(`keep their meaning for ${type}`, async () => {
      const columns = cases.map(([written], at) => `c${at} ${type} = ${written}`).join('; ');
      const project = new Imported([transforming(columns)], { In: ['"  Ann  Lee ",,7,-12.50,2024-01-31'] });
      await project.tried();
      const values = project.lines('Out')[0].split(',');
      assert.deepEqual(
        cases.map(([written], at) => [written, values[at]?.replace(/^"( .*|.* )"$/, '$1')]),
        cases,
      );
    });
  }

  for (const [written, reason] of [
    ['MyRoutine(in.n)', /MyRoutine has no translation/],
    ['in.n +', /cannot be read to its end/],
    ['in.missing', /in.missing is not known/],
    ['in.n = 1 Or in.n = 2 And in.n = 3', /An AND follows an OR/],
    [`${'('.repeat(5000)}1`, /too long/],
  ] as const) {
    it(`are an error at their place where they have ${written.slice(0, 30)}`, () => {
      const project = new Imported([transforming(`x int = ${written}; n int = in.n`)]);
      assert.match(
        project.report,
        new RegExp(`Needs a person:\\n\\n- jobs/Job.dataflow.yaml:\\d+: .*${reason.source}`),
      );
      assert.match(project.report, /\| Job \| 3 of 3 \| 1 \|/);
      assert.ok(project.read('jobs/Job.dataflow.yaml').includes(`untranslated('${written}'`));
    });
  }
});
