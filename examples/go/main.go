package main

import (
	"github.com/aws/jsii-runtime-go"
	lifecycle "github.com/cdk8s-lifecycle/cdk8s-lifecycle-go/cdk8slifecycle"
	"github.com/cdk8s-team/cdk8s-core-go/cdk8s/v2"
	plus "github.com/cdk8s-team/cdk8s-plus-go/cdk8splus27/v2"
)

func main() {
	defer jsii.Close()
	app := cdk8s.NewApp(nil)
	shop(app)
	vendor(app)
	app.Synth()
}

// Our own workloads, on a cluster that is too old for native sidecars.
func shop(app cdk8s.App) {
	chart := cdk8s.NewChart(app, jsii.String("shop"), &cdk8s.ChartProps{Namespace: jsii.String("shop")})
	lifecycle.NewClusterTarget(&lifecycle.ClusterTargetProps{
		KubernetesVersion: jsii.String("1.25"),
		Mesh:              lifecycle.Mesh_Istio(&lifecycle.IstioOptions{Version: jsii.String("1.18")}),
	}).AttachTo(chart)

	cache := &plus.ContainerProps{
		Name: jsii.String("cache"), Image: jsii.String("example/cache:7"), Command: jsii.Strings("/cache"), PortNumber: jsii.Number(6379),
	}
	lifecycle.NewMeshAwareJob(chart, jsii.String("Migrate"), &lifecycle.MeshAwareJobProps{
		Containers: &[]*plus.ContainerProps{{Image: jsii.String("example/migrate:1.4"), Command: jsii.Strings("/migrate", "up")}},
		Sidecars:   &[]lifecycle.Sidecar{lifecycle.Sidecar_FromContainer(cache, nil)},
	})

	api := lifecycle.NewMeshAwareDeployment(chart, jsii.String("Api"), &lifecycle.MeshAwareDeploymentProps{
		Containers:  &[]*plus.ContainerProps{{Name: jsii.String("api"), Image: jsii.String("example/api:5.0"), PortNumber: jsii.Number(8080)}},
		PodMetadata: &cdk8s.ApiObjectMetadata{Annotations: &map[string]*string{"proxy.istio.io/config": jsii.String("concurrency: 2")}},
	})
	api.Lifecycle().AddPreStop(jsii.String("api"), lifecycle.Hook_HttpPost(jsii.String("/drain"), nil))

	lifecycle.NewBackoffConfiguredAgent(chart, jsii.String("Agent"), &lifecycle.BackoffConfiguredAgentProps{
		Containers: &[]*plus.ContainerProps{{Image: jsii.String("example/agent:2.0")}},
		Backoff:    &lifecycle.ClientBackoff{MaxDelay: cdk8s.Duration_Seconds(jsii.Number(60))},
	})

	lifecycle.NewIngressControllerWithMesh(chart, jsii.String("Edge"), &lifecycle.IngressControllerWithMeshProps{
		Controller: lifecycle.IngressController_Kong(nil),
	})
	lifecycle.NewLifecycleChecks(chart, jsii.String("Checks"), nil)
}

// A workload that something else made, in a mesh that the library does not know.
func vendor(app cdk8s.App) {
	chart := cdk8s.NewChart(app, jsii.String("vendor"), &cdk8s.ChartProps{Namespace: jsii.String("vendor")})
	mesh := lifecycle.Mesh_Custom(&lifecycle.CustomMeshDefinition{
		Name:   jsii.String("Acme"),
		OptIn:  &lifecycle.PodMarks{Labels: &map[string]*string{"acme.example/inject": jsii.String("yes")}},
		OptOut: &lifecycle.PodMarks{Labels: &map[string]*string{"acme.example/inject": jsii.String("no")}},
		Proxy: &lifecycle.CustomProxyDefinition{
			ContainerName:    jsii.String("acme-proxy"),
			ReadyEndpoint:    &lifecycle.LocalEndpoint{Port: jsii.Number(4191), Path: jsii.String("/ready")},
			NativeAnnotation: jsii.String("acme.example/native"),
		},
	})
	lifecycle.NewClusterTarget(&lifecycle.ClusterTargetProps{KubernetesVersion: jsii.String("1.34"), Mesh: mesh}).AttachTo(chart)

	plus.NewDeployment(chart, jsii.String("Search"), &plus.DeploymentProps{
		Containers: &[]*plus.ContainerProps{{Image: jsii.String("example/search:8"), PortNumber: jsii.Number(9200)}},
	})
	lifecycle.PodLifecycle_Apply(chart, &lifecycle.PodLifecycleApplyOptions{
		Selector:     &lifecycle.WorkloadSelector{Kind: jsii.String("Deployment")},
		PreStopDelay: cdk8s.Duration_Seconds(jsii.Number(10)),
	})
}
