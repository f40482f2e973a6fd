package example;

import io.github.cdk8slifecycle.*;
import java.util.List;
import java.util.Map;
import org.cdk8s.ApiObjectMetadata;
import org.cdk8s.App;
import org.cdk8s.Chart;
import org.cdk8s.Duration;
import org.cdk8s.plus27.ContainerProps;
import org.cdk8s.plus27.Deployment;

public class Main {
    public static void main(String[] args) {
        App app = new App();
        shop(app);
        vendor(app);
        app.synth();
    }

    /** Our own workloads, on a cluster that is too old for native sidecars. */
    private static void shop(App app) {
        Chart shop = Chart.Builder.create(app, "shop").namespace("shop").build();
        Mesh istio = Mesh.istio(IstioOptions.builder().version("1.18").build());
        ClusterTarget.Builder.create().kubernetesVersion("1.25").mesh(istio).build().attachTo(shop);

        ContainerProps cache = ContainerProps.builder()
            .name("cache").image("example/cache:7").command(List.of("/cache")).portNumber(6379).build();
        MeshAwareJob.Builder.create(shop, "Migrate")
            .containers(List.of(ContainerProps.builder().image("example/migrate:1.4").command(List.of("/migrate", "up")).build()))
            .sidecars(List.of(Sidecar.fromContainer(cache)))
            .build();

        MeshAwareDeployment api = MeshAwareDeployment.Builder.create(shop, "Api")
            .containers(List.of(ContainerProps.builder().name("api").image("example/api:5.0").portNumber(8080).build()))
            .podMetadata(ApiObjectMetadata.builder().annotations(Map.of("proxy.istio.io/config", "concurrency: 2")).build())
            .build();
        api.getLifecycle().addPreStop("api", Hook.httpPost("/drain"));

        BackoffConfiguredAgent.Builder.create(shop, "Agent")
            .containers(List.of(ContainerProps.builder().image("example/agent:2.0").build()))
            .backoff(ClientBackoff.builder().maxDelay(Duration.seconds(60)).build())
            .build();

        IngressControllerWithMesh.Builder.create(shop, "Edge").controller(IngressController.kong()).build();
        new LifecycleChecks(shop, "Checks");
    }

    /** A workload that something else made, in a mesh that the library does not know. */
    private static void vendor(App app) {
        Chart vendor = Chart.Builder.create(app, "vendor").namespace("vendor").build();
        Mesh mesh = Mesh.custom(CustomMeshDefinition.builder()
            .name("Acme")
            .optIn(PodMarks.builder().labels(Map.of("acme.example/inject", "yes")).build())
            .optOut(PodMarks.builder().labels(Map.of("acme.example/inject", "no")).build())
            .proxy(CustomProxyDefinition.builder()
                .containerName("acme-proxy")
                .readyEndpoint(LocalEndpoint.builder().port(4191).path("/ready").build())
                .nativeAnnotation("acme.example/native")
                .build())
            .build());
        ClusterTarget.Builder.create().kubernetesVersion("1.34").mesh(mesh).build().attachTo(vendor);

        Deployment.Builder.create(vendor, "Search")
            .containers(List.of(ContainerProps.builder().image("example/search:8").portNumber(9200).build()))
            .build();
        PodLifecycle.apply(vendor, PodLifecycleApplyOptions.builder()
            .selector(WorkloadSelector.builder().kind("Deployment").build())
            .preStopDelay(Duration.seconds(10))
            .build());
    }
}
