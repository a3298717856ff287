import { required, type Values } from '../../syntax/schema';
import { description, name } from '../../syntax/values';

export const serviceKeys = {
  run: required(name, 'The dataflow that answers. It has one source and one target with a `message`.'),
  description,
};

export type ServiceOptions = Values<typeof serviceKeys>;
