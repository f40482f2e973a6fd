// Where the project lives and what it is called in each language. Every manifest is generated from this file.

export const NAME = 'cdk8s-lifecycle';
export const VERSION = '0.1.0';

const OWNER = 'cdk8s-lifecycle';
export const REPOSITORY = `github.com/${OWNER}/${NAME}`;

export const PYTHON = { distName: NAME, module: NAME.replace(/-/g, '_') };

export const MAVEN = {
  mavenGroupId: `io.github.${OWNER}`,
  mavenArtifactId: NAME,
  javaPackage: `io.github.${OWNER.replace(/-/g, '')}`,
};

/** Go installs from source control, so the generated module needs a repository of its own. */
export const GO = { moduleName: `${REPOSITORY}-go`, packageName: NAME.replace(/-/g, '') };

export const NUGET = { packageId: 'Cdk8sLifecycle', dotNetNamespace: 'Cdk8sLifecycle' };
