const LABEL = '[a-z0-9]([a-z0-9-]*[a-z0-9])?';

export const NAMESPACE = new RegExp(`^(?=.{1,63}$)${LABEL}$`);
export const SUBDOMAIN = new RegExp(`^(?=.{1,253}$)${LABEL}(\\.${LABEL})*$`);
export const SERVICE_NAME = new RegExp(`^(?=[a-z].{0,62}$)${LABEL}$`);
