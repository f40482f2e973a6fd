from cdk8s import ApiObjectMetadata, App, Chart, Duration
from cdk8s_plus_27 import ContainerProps, Deployment

from cdk8s_lifecycle import (
    BackoffConfiguredAgent,
    ClientBackoff,
    ClusterTarget,
    CustomProxyDefinition,
    Hook,
    IngressController,
    IngressControllerWithMesh,
    LifecycleChecks,
    LocalEndpoint,
    Mesh,
    MeshAwareDeployment,
    MeshAwareJob,
    PodLifecycle,
    PodMarks,
    Sidecar,
    WorkloadSelector,
)

app = App()

# Our own workloads, on a cluster that is too old for native sidecars.
shop = Chart(app, "shop", namespace="shop")
ClusterTarget(kubernetes_version="1.25", mesh=Mesh.istio(version="1.18")).attach_to(shop)

cache = ContainerProps(name="cache", image="example/cache:7", command=["/cache"], port_number=6379)
MeshAwareJob(
    shop,
    "Migrate",
    containers=[ContainerProps(image="example/migrate:1.4", command=["/migrate", "up"])],
    sidecars=[Sidecar.from_container(cache)],
)

api = MeshAwareDeployment(
    shop,
    "Api",
    containers=[ContainerProps(name="api", image="example/api:5.0", port_number=8080)],
    pod_metadata=ApiObjectMetadata(annotations={"proxy.istio.io/config": "concurrency: 2"}),
)
api.lifecycle.add_pre_stop("api", Hook.http_post("/drain"))

BackoffConfiguredAgent(
    shop,
    "Agent",
    containers=[ContainerProps(image="example/agent:2.0")],
    backoff=ClientBackoff(max_delay=Duration.seconds(60)),
)

IngressControllerWithMesh(shop, "Edge", controller=IngressController.kong())
LifecycleChecks(shop, "Checks")

# A workload that something else made, in a mesh that the library does not know.
vendor = Chart(app, "vendor", namespace="vendor")
mesh = Mesh.custom(
    name="Acme",
    opt_in=PodMarks(labels={"acme.example/inject": "yes"}),
    opt_out=PodMarks(labels={"acme.example/inject": "no"}),
    proxy=CustomProxyDefinition(
        container_name="acme-proxy",
        ready_endpoint=LocalEndpoint(port=4191, path="/ready"),
        native_annotation="acme.example/native",
    ),
)
ClusterTarget(kubernetes_version="1.34", mesh=mesh).attach_to(vendor)

Deployment(vendor, "Search", containers=[ContainerProps(image="example/search:8", port_number=9200)])
PodLifecycle.apply(vendor, selector=WorkloadSelector(kind="Deployment"), pre_stop_delay=Duration.seconds(10))

app.synth()
