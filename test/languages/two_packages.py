"""Loads cdk8s-lifecycle beside the package of another line, which the argument names, as in plus_34."""

import sys
from importlib import import_module

import cdk8s_lifecycle as first
from cdk8s import App, Chart, Duration, Testing

second = import_module(f"cdk8s_lifecycle_{sys.argv[1]}")
plus = import_module(f"cdk8s_{sys.argv[1]}")

chart = Chart(App(), "shop", namespace="shop")
first.ClusterTarget(kubernetes_version="1.34", mesh=first.Mesh.none()).attach_to(chart)
first.PodLifecycle.apply_defaults(chart, pre_stop_delay=Duration.seconds(17))

cache = plus.ContainerProps(
    name="cache",
    image="example/cache",
    readiness=plus.Probe.from_grpc(port=50051),
    volume_mounts=[plus.VolumeMount(path="/data", volume=plus.Volume.from_empty_dir(chart, "Data", "data"))],
)
web = second.MeshAwareDeployment(
    chart, "Web", containers=[plus.ContainerProps(image="example/web", port_number=8080)], sidecars=[second.Sidecar.from_container(cache)]
)
web.expose_via_service()
job = first.MeshAwareJob(chart, "Job", containers=[{"image": "example/job"}])
[lifecycle] = second.PodLifecycle.apply(job).lifecycles
lifecycle.add_sidecar(second.Sidecar.cloud_sql_proxy(instances=["project:region:db"]))

objects = {each["kind"]: each for each in Testing.synth(chart)}
pod = objects["Deployment"]["spec"]["template"]["spec"]
assert pod["containers"][0]["lifecycle"]["preStop"] == {"sleep": {"seconds": 17}}, pod
assert pod["initContainers"][0]["startupProbe"]["grpc"] == {"port": 50051}, pod
assert [volume["name"] for volume in pod["volumes"]] == ["data"], pod
assert "cloud-sql-proxy" in job.lifecycle.explain()
