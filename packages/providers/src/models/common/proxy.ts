import { RefuteError } from '@refute/core';
import { EnvHttpProxyAgent } from 'undici';
import type { Environment } from './provider.js';
import { variable } from './variable.js';

/** The proxy for addresses with this protocol, or '' for none. A variable that does not apply is not read. */
export function proxyFor(env: Environment, protocol: string): string {
  const secureProxy = protocol === 'https:' ? proxyIn(env, 'HTTPS_PROXY') : '';
  return secureProxy || proxyIn(env, 'HTTP_PROXY');
}

/** Connects to addresses with these protocols as the proxy variables of `env` say. */
export function proxyAgent(
  env: Environment,
  protocols: readonly string[],
  options: EnvHttpProxyAgent.Options,
): EnvHttpProxyAgent {
  const ifUsed = (protocol: string): string => (protocols.includes(protocol) ? proxyFor(env, protocol) : '');
  return new EnvHttpProxyAgent({
    httpProxy: ifUsed('http:'),
    httpsProxy: ifUsed('https:'),
    noProxy: inEitherCase(env, 'NO_PROXY'),
    // Many proxies allow tunnels to port 443 only.
    proxyTunnel: false,
    ...options,
  });
}

function inEitherCase(env: Environment, name: string): string {
  return variable(env, name.toLowerCase()) ?? variable(env, name) ?? '';
}

function proxyIn(env: Environment, name: string): string {
  const value = inEitherCase(env, name);
  if (!value) return '';
  const url = value.includes('://') ? value : `http://${value}`;
  if (URL.canParse(url) && /^(https?|socks5?):/i.test(url)) return url;
  throw new RefuteError('input', `${name} is not the address of a proxy. Write it as http://proxy:3128.`);
}
