/** The start of a SHA-256, in hex. A weak hash would let a change pass for one that was reviewed. */
export async function digest(value: unknown, length = 32): Promise<string> {
  const hash = await crypto.subtle.digest('SHA-256', new TextEncoder().encode(JSON.stringify(value)));
  const hex = Array.from(new Uint8Array(hash), (byte) => byte.toString(16).padStart(2, '0'));
  return hex.join('').slice(0, length);
}
