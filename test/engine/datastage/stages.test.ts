import assert from 'node:assert/strict';
import {
  design,
  FILE,
  fileAt,
  Imported,
  reading,
  TRANSFORMER,
  tree,
  writing,
  type Wire,
  type Written,
} from '../../support/dsx';

const SALE = 'id int; kind varchar(5)?; amount decimal(7,2)?';
const SALES = ['1,a,10.00', '2,b,5.50', '3,a,', '4,,1.00', '5,c,2.00'];
const KIND = 'kind varchar(5); title varchar(9); rank int';
const KINDS = ['a,Apples,1', 'b,Beans,2', 'z,Zest,3'];

/** Runs the stage S between files, and gives the sorted lines of each that it writes. */
async function through(stage: Written, wires: Wire[], data: Record<string, string[]> = {}, isSorted = true) {
  const ends = wires.map(({ path }) => path.split(' > '));
  const files = Object.fromEntries(ends.map(([from, , to]) => [from === 'S' ? to : from, FILE]));
  const project = new Imported([design('Job', { ...files, S: stage }, wires)], { In: SALES, Kinds: KINDS, ...data });
  await project.tried();
  return ends.flatMap(([from, , to]) =>
    from === 'S' ? [isSorted ? project.lines(to).sort() : project.lines(to)] : [],
  );
}

const sales = reading('In', 'S', SALE);
const ids = (name: string, rest: Partial<Wire> = {}) => writing('S', name, 'id int = in.id', rest);
const stage = (StageType: string, props: Record<string, string> = {}) => ({ StageType, props });

describe("DataStage's stage", function () {
  this.timeout(60_000);

  it('Transformer has constraints, stage variables, an otherwise link and a reject link', async () => {
    const StageVars = [
      { Name: 'before', SqlType: '4', Expression: 'total', InitialValue: '0' },
      { Name: 'total', SqlType: '4', Expression: 'total + in.id', InitialValue: '100' },
    ];
    const wires = [
      sales,
      writing('S', 'A', 'number int = @INROWNUM; earlier int = before; now int = total', {
        out: { Constraint: 'in.kind = "a"' },
      }),
      writing('S', 'B', 'id int = in.id', { out: { Constraint: 'in.id <= 2' } }),
      ids('Rest', { out: { Reject: '1' } }),
    ];
    assert.deepEqual(await through({ ...TRANSFORMER, StageVars }, wires), [
      ['1,100,101', '3,103,106'],
      ['1', '2'],
      ['4', '5'],
    ]);
    const rejecting = [
      sales,
      writing('S', 'A', 'x int = 12 / (in.id - 3)'),
      writing('S', 'Bad', SALE, { in: { ...fileAt('Bad'), LinkType: '3' } }),
    ];
    assert.deepEqual(await through(TRANSFORMER, rejecting), [['-12', '-6', '12', '6'], ['3,a,']]);
  });

  it('Lookup continues with blanks, drops or rejects, and keeps a new name', async () => {
    const reference = (LookupFail: string) =>
      reading('Kinds', 'S', KIND, { more: { kind: { KeyExpression: 'in.kind' } }, in: { LinkType: '2', LookupFail } });
    const found = writing('S', 'Out', 'id int = in.id; place int = kinds.rank');
    const hits = ['1,1', '2,2', '3,1'];
    assert.deepEqual(await through(stage('PxLookup'), [sales, reference('continue'), found]), [
      [...hits, '4,0', '5,0'],
    ]);
    assert.deepEqual(await through(stage('PxLookup'), [sales, reference('drop'), found]), [hits]);
    assert.deepEqual(await through(stage('PxLookup'), [sales, reference('reject'), found, writing('S', 'Bad', SALE)]), [
      hits,
      ['4,,1.00', '5,c,2.00'],
    ]);
    await assert.rejects(through(stage('PxLookup'), [sales, reference('fail'), found]));
  });

  it('Join and Merge fill what cannot be NULL', async () => {
    const inputs = [
      sales,
      reading('Kinds', 'S', KIND),
      writing('S', 'Out', 'id int = in.id; what varchar(5)? = in.kind; rank int = kinds.rank'),
    ];
    const [key, hits] = [tree('key', 'kind'), ['1,a,1', '2,b,2', '3,a,1']];
    assert.deepEqual(await through(stage('PxJoin', { operator: 'innerjoin', key }), inputs), [hits]);
    assert.deepEqual(await through(stage('PxJoin', { operator: 'leftouterjoin', key }), inputs), [
      [...hits, '4,,0', '5,c,0'],
    ]);
    assert.deepEqual(await through(stage('PxJoin', { operator: 'rightouterjoin', key }), inputs), [['0,z,3', ...hits]]);
    const merging = stage('PxMerge', { key, 'dropBadMasters\\keepBadMasters': 'dropBadMasters' });
    assert.deepEqual(await through(merging, [...inputs, writing('S', 'Bad', KIND)]), [hits, ['z,Zest,3']]);
  });

  it('Aggregator groups', async () => {
    const out = writing(
      'S',
      'Out',
      'kind varchar(5)? = in.kind; rows int = RecCount(); total decimal(9,2) = Sum(in.amount); top int = Max(in.id)',
    );
    assert.deepEqual(await through(stage('PxAggregator', { key: tree('key', 'kind') }), [sales, out]), [
      [',1,1.00,4', 'a,2,10.00,3', 'b,1,5.50,2', 'c,1,2.00,5'],
    ]);
  });

  it('Sort puts NULL first and marks new keys, and Remove Duplicates keeps the last', async () => {
    const sorting = stage('PxSort', { key: tree('key', 'kind'), flagKey: 'flagKey' });
    const marked = writing('S', 'Out', 'id int = in.id; keyChange int = KeyChange()');
    assert.deepEqual(await through(sorting, [sales, marked], {}, false), [['4,1', '1,1', '3,0', '2,1', '5,1']]);
    const falling = stage('PxSort', { key: tree('key', ['amount', { 'asc\\desc': 'desc' }]) });
    assert.deepEqual(await through(falling, [sales, ids('Out')], {}, false), [['1', '2', '5', '4', '3']]);
    assert.deepEqual(
      await through(stage('PxRemDup', { key: tree('key', 'kind'), keep: 'last' }), [sales, ids('Out')]),
      [['2', '3', '4', '5']],
    );
  });

  it('Funnel, Copy and Peek pass rows on', async () => {
    assert.deepEqual(
      await through(stage('PxFunnel'), [sales, reading('More', 'S', SALE), ids('Out')], { More: ['9,x,'] }),
      [[...'123459']],
    );
    assert.deepEqual(await through(stage('PxCopy'), [sales, ids('A'), writing('S', 'B', 'nr int = in.id')]), [
      [...'12345'],
      [...'12345'],
    ]);
    assert.deepEqual(await through(stage('PxPeek'), [sales, ids('A')]), [[...'12345']]);
  });

  it('Filter and Switch split', async () => {
    const where = tree(
      'where',
      ["kind = 'b' or kind like 'a%' and amount is not null", { target: '0' }],
      ['id between 2 and 3', { target: '1' }],
    );
    const outputs = [sales, ids('A'), ids('B'), ids('Rest')];
    assert.deepEqual(await through(stage('PxFilter', { where, reject: 'reject' }), outputs), [
      ['1', '2'],
      ['2', '3'],
      ['4', '5'],
    ]);
    assert.deepEqual(await through(stage('PxFilter', { where, reject: 'reject', first: 'first' }), outputs), [
      ['1', '2'],
      ['3'],
      ['4', '5'],
    ]);
    const cases = { key: 'kind', case: tree('case', 'b=1', 'a=0') };
    assert.deepEqual(await through(stage('PxSwitch', { ...cases, ifNotFound: 'allow' }), outputs), [
      ['1', '3'],
      ['2'],
      ['4', '5'],
    ]);
    await assert.rejects(through(stage('PxSwitch', cases), outputs.slice(0, 3)), /has no case/);
  });

  it('Modify renames and converts', async () => {
    const modifyspec = tree('modifyspec', 'nr = id', "kind = handle_null(kind, 'none')", 'drop amount');
    assert.deepEqual(
      await through(stage('PxModify', { modifyspec }), [sales, writing('S', 'Out', 'nr int; kind varchar(5)')]),
      [['1,a', '2,b', '3,a', '4,none', '5,c']],
    );
  });

  it('Modify rounds as it is told', async () => {
    const modifyspec = tree(
      'modifyspec',
      'up = int32_from_decimal[round_inf](amount)',
      'down = int32_from_decimal(amount)',
    );
    assert.deepEqual(
      await through(stage('PxModify', { modifyspec }), [sales, writing('S', 'Out', 'up int; down int')], {
        In: ['1,a,2.75'],
      }),
      [['3,2']],
    );
  });

  it("Sequential File keeps one column's text for NULL in the others", async () => {
    const rest = { out: fileAt('In', "delim=','"), more: { a: { APTFieldProp: "null_field='NA'" } } };
    const wires = [
      reading('In', 'S', 'a varchar(5)?; b varchar(5)?', rest),
      writing('S', 'Out', 'a varchar(5)?; b varchar(5)?'),
    ];
    assert.deepEqual(await through(stage('PxCopy'), wires, { In: ['NA,NA'] }), [[',NA']]);
  });

  it('Row Generator, Column Generator and Surrogate Key count', async () => {
    const more = {
      n: { APTFieldProp: 'cycle={init=10, incr=5, limit=15}' },
      word: { APTFieldProp: "cycle={value='x', value='y', value='z'}" },
    };
    const generating = writing('S', 'Out', 'n int; word varchar(1)', { more, out: { props: { records: '4' } } });
    assert.deepEqual(await through(stage('PxRowGenerator'), [generating], {}, false), [
      ['10,x', '15,y', '10,z', '15,x'],
    ]);
    const added = writing('S', 'Out', 'id int = in.id; n int', { more });
    assert.deepEqual(await through(stage('PxColumnGenerator', { field: tree('field', 'n') }), [sales, added]), [
      ['1,10', '2,15', '3,10', '4,15', '5,10'],
    ]);
    const keyed = stage('PxSurrogateKeyGenerator', { key: tree('key', ['n', { initial: '7' }]) });
    assert.deepEqual(await through(keyed, [sales, writing('S', 'Out', 'id int = in.id; n int')]), [
      ['1,7', '2,8', '3,9', '4,10', '5,11'],
    ]);
  });

  it('Change Capture gives its codes', async () => {
    const wires = [
      reading('Kinds', 'S', KIND),
      reading('After', 'S', KIND),
      writing('S', 'Out', 'kind varchar(5) = after.kind; rank int = after.rank; code int = ChangeCode()'),
    ];
    const [props, data] = [
      { key: tree('key', 'kind'), value: tree('value', 'rank') },
      { After: ['a,Other,1', 'b,Beans,9', 'c,Corn,4'] },
    ];
    assert.deepEqual(await through(stage('PxChangeCapture', props), wires, data), [['b,9,3', 'c,4,1', 'z,3,2']]);
    const copying = { ...props, 'keepCopy\\dropCopy': 'keepCopy', 'keepDelete\\dropDelete': 'dropDelete' };
    assert.deepEqual(await through(stage('PxChangeCapture', copying), wires, data), [['a,1,0', 'b,9,3', 'c,4,1']]);
  });

  it('Pivot turns columns into rows', async () => {
    const wires = [
      reading('In', 'S', 'id int; q1 int; q2 int?'),
      writing('S', 'Out', 'id int = id; Pivot_index int; sales int? = q1,q2'),
    ];
    assert.deepEqual(await through(stage('PxPivot'), wires, { In: ['1,10,20', '2,30,'] }), [
      ['1,0,10', '1,1,20', '2,0,30', '2,1,'],
    ]);
  });

  it('Sequential File rejects, and keeps an empty text where NULL has no spelling', async () => {
    const out = {
      props: {
        file: tree('file', '/etl/In.csv'),
        SchemaFormat: "delim='|', quote=none, date_format='%dd.%mm.%yyyy'",
        rejects: 'save',
        firstLineColumnNames: 'firstLineColumnNames',
      },
    };
    const columns = 'id int; note varchar(9)?; day date';
    const wires = [writing('S', 'Out', columns, { out }), writing('S', 'Bad', 'rejected varchar?')];
    assert.deepEqual(
      await through(FILE, wires, { In: ['x|y|z', '1|"a|31.01.2024', '2||01.02.2024', 'x|b|01.02.2024'] }),
      [['1,"""a",2024-01-31', '2,"",2024-02-01'], ['x|b|01.02.2024']],
    );
  });
});
