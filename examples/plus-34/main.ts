import { App } from 'cdk8s';
import { shop } from './app';
import { CLUSTERS } from './clusters';

const app = new App();
for (const [name, target] of Object.entries(CLUSTERS)) shop(app, name, target);
app.synth();
