import { DRAIN } from './drain';
import { GATEWAY } from './gateway';
import { GATEWAY_OBJECTS } from './gateway-objects';
import { JOBS } from './jobs';
import { QUIT_RULES } from './quit-rules';
import { ROLLOUT } from './rollout';
import { SETTING_RULES } from './setting-rules';
import { START_RULES } from './start-rules';
import { STOP_RULES } from './stop-rules';
import { TRAEFIK } from './traefik';
import { TRAEFIK_GATEWAY } from './traefik-gateway';
import { PROXY_DRAIN } from '../../cluster/scenarios/proxy-drain';
import { IstioScenario } from '../harness/trial';

/** In the order they start, which has the slowest first. */
export const SCENARIOS: IstioScenario[] = [
  DRAIN, STOP_RULES, JOBS, START_RULES, QUIT_RULES, PROXY_DRAIN, SETTING_RULES, TRAEFIK_GATEWAY, TRAEFIK, ROLLOUT, GATEWAY, GATEWAY_OBJECTS,
].flat();
