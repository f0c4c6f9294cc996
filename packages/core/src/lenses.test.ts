import { parseLens } from '@refute/core';
import { expect, it } from 'vitest';

it.each(['\n', '\r\n', '\r'])('reads a lens whose lines end in %j', (end) => {
  const markdown = ['---', 'Name: House Style', '---', '', 'Look for floats', 'that hold money.'].join(end);
  expect(parseLens('file', markdown)).toEqual({
    id: 'house-style',
    instruction: 'Look for floats\nthat hold money.',
  });
});
