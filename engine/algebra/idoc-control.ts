/** The fields of `EDI_DC40`, the control record that starts each IDoc, with their widths. */
export const CONTROL_FIELDS: readonly (readonly [name: string, width: number])[] = Object.entries({
  ...{ TABNAM: 10, MANDT: 3, DOCNUM: 16, DOCREL: 4, STATUS: 2, DIRECT: 1, OUTMOD: 1, EXPRSS: 1, TEST: 1 },
  ...{ IDOCTYP: 30, CIMTYP: 30, MESTYP: 30, MESCOD: 3, MESFCT: 3, STD: 1, STDVRS: 6, STDMES: 6 },
  ...{ SNDPOR: 10, SNDPRT: 2, SNDPFC: 2, SNDPRN: 10, SNDSAD: 21, SNDLAD: 70 },
  ...{ RCVPOR: 10, RCVPRT: 2, RCVPFC: 2, RCVPRN: 10, RCVSAD: 21, RCVLAD: 70 },
  ...{ CREDAT: 8, CRETIM: 6, REFINT: 14, REFGRP: 14, REFMES: 14, ARCKEY: 70, SERIAL: 20 },
});

export const CONTROL_RECORD = 'EDI_DC40';

/** The most characters that a segment's fields have together. */
export const SEGMENT_WIDTH = 1000;
