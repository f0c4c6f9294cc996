const left = { mug: 2, cap: 0, tee: 5 };

/** Takes all of the items, or none. */
export async function reserve(items) {
  const wanted = (item) => items.filter((each) => each === item).length;
  if (items.some((item) => wanted(item) > left[item])) return false;
  for (const item of items) left[item]--;
  return true;
}
