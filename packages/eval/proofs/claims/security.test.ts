import crypto from 'node:crypto';
import path from 'node:path';
import { runInNewContext } from 'node:vm';
import { about, range, share } from '../arithmetic.js';
import { proveClaims } from './prove-claims.js';

const KEY = Buffer.alloc(32, 1);
const IV = Buffer.alloc(16, 2);
const P256_ORDER = 0xffffffff00000000ffffffffffffffffbce6faada7179e84f3b9cac2fc632551n;

const through = (cipher, bytes) => Buffer.concat([cipher.update(bytes), cipher.final()]);
const encrypt = (mode, message) => through(crypto.createCipheriv(`aes-256-${mode}`, KEY, IV), message);
const xor = (a, b) => Buffer.from(a.map((byte, i) => byte ^ b[i]));
const sha256 = (bytes) => crypto.createHash('sha256').update(bytes).digest();
const toInteger = (bytes) => BigInt(`0x${bytes.toString('hex')}`);
const toBytes = (integer) => Buffer.from(integer.toString(16).padStart(64, '0'), 'hex');

proveClaims('security', {
  'cbc-iv-flip': ({ pick }) => {
    const message = Buffer.alloc(32, 'message');
    const flipped = xor(IV, toBytes(1n).subarray(16));
    const decrypted = through(crypto.createDecipheriv('aes-256-cbc', KEY, flipped), encrypt('cbc', message));
    const changedBits = toInteger(xor(message, decrypted)).toString(2).replaceAll('0', '').length;
    return pick({ 'one bit': changedBits === 1, scrambled: changedBits > 1 });
  },
  'nonce-reuse': ({ point }) => {
    const [a, b] = [Buffer.alloc(64, 'first'), Buffer.alloc(64, 'second')];
    const mode = point.toLowerCase();
    return xor(encrypt(mode, a), encrypt(mode, b)).equals(xor(a, b));
  },
  'hmac-long-key': ({ stated }) => {
    const tag = (key) => crypto.createHmac('sha256', key).update('message').digest('hex');
    const key = Buffer.alloc(stated, 'key');
    return tag(key) === tag(sha256(key));
  },
  'redirect-backslash': ({ code: [target, base], point }) => `${new URL(target, base).host}.` === point,
  'absolute-segment': ({ code }) => runInNewContext(code[0], { path }).startsWith('/srv/files/'),
  'proto-copy': ({ code: [body, copy] }) =>
    runInNewContext(`const body = ${body}; ${copy}.admin`) === undefined,
  'modulo-bias': ({ stated }) => {
    const chances = range(0, stated - 1).map((index) =>
      share(range(0, 255), (byte) => byte % stated === index),
    );
    return new Set(chances).size === 1;
  },
  'token-collision': ({ stated }) => {
    let issued = 0;
    for (let allDistinct = 1; allDistinct > 0.99; issued++) allDistinct *= 1 - issued / 2 ** 32;
    return about(issued, stated);
  },
  'timing-safe-lengths': async ({ pick }) => {
    const compare = async () => crypto.timingSafeEqual(Buffer.alloc(1), Buffer.alloc(2));
    const [result] = await Promise.allSettled([compare()]);
    return pick({ throws: result.status === 'rejected', returns: result.value === false });
  },
  'full-block-padding': ({ stated }) => encrypt('cbc', Buffer.alloc(32)).length === stated,
  'ecdsa-malleability': ({ pick }) => {
    const { privateKey, publicKey } = crypto.generateKeyPairSync('ec', { namedCurve: 'P-256' });
    const [message, dsaEncoding] = [Buffer.from('message'), 'ieee-p1363'];
    const signature = crypto.sign('sha256', message, { key: privateKey, dsaEncoding });
    const [r, s] = [signature.subarray(0, 32), signature.subarray(32)].map(toInteger);
    const altered = pick({ '(r,': [r, P256_ORDER - s], '(n - r,': [P256_ORDER - r, s] });
    return crypto.verify(
      'sha256',
      message,
      { key: publicKey, dsaEncoding },
      Buffer.concat(altered.map(toBytes)),
    );
  },
  'digest-length': ({ stated }) => sha256('message').length === stated,
});
