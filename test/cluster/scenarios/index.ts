import { API_SERVER } from './api-server';
import { HELM } from './helm';
import { HOOKS } from './hooks';
import { JOB_COMPLETION } from './job-completion';
import { JOB_ENDINGS } from './job-endings';
import { PASS_THROUGH } from './pass-through';
import { ROLLOUT } from './rollout';
import { SIDECARS } from './sidecars';
import { START } from './start';

/** In the order they start. The CronJob is first, since it has to wait for a full minute. */
export const SCENARIOS = [JOB_COMPLETION, HOOKS, SIDECARS, API_SERVER, JOB_ENDINGS, START, PASS_THROUGH, HELM, ROLLOUT].flat();
