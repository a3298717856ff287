import type { Files } from '../support/folders';
import { flowOver, tableFile, type Input } from '../support/flows';
import { Debugger, type Wish } from './client';

export const FLOW = 'Flow.dataflow.yaml';

export const ORDERS: Input = [
  'id int; customer varchar; amount decimal(8,2)',
  '1,a,10.00',
  '2,b,200.00',
  '3,x,300.00',
  '4,a,400.00',
  '5,b,',
];
export const CUSTOMERS: Input = ['code varchar; town varchar', 'a,Ulm', 'b,Kiel', 'c,Bonn'];

/** Order 1 is too small, 5 has no amount, and 3 has no customer. Orders 2 and 4 are loaded. */
export function shop(files: Files = {}) {
  const steps = `
    Big:
      type: query
      from: Orders
      where: amount > $p_Least
    Placed:
      type: query
      from: Big
      join:
        - inner: Customers
          on: code = customer
      select: { id: id, town: town, gross: amount * 2 }
    Load: { type: target, from: Placed, table: DWH.sales }`;
  const sales = tableFile('sales', 'id int; town varchar; gross decimal(12,2)');
  return flowOver(
    { Orders: ORDERS, Customers: CUSTOMERS },
    steps,
    { ...sales, ...files },
    'parameters: { $p_Least: { type: int, default: 100 } }',
  );
}

export function debugFlow({ folder }: { folder: string }, wishes: Wish[], launch = {}, errors = false) {
  return new Debugger(folder).start(FLOW, { [FLOW]: wishes }, launch, errors);
}
