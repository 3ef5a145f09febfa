package dev.boostyard.service.kubernetes;

import dev.boostyard.service.jobs.lifecycle.OnDemandJobs;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import org.springframework.boot.autoconfigure.condition.ConditionalOnProperty;
import org.springframework.boot.context.properties.source.InvalidConfigurationPropertyValueException;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.env.Environment;

/** Switched on by BOOSTYARD_KUBERNETES_TEMPLATE. Without it, no class of the client is loaded. */
@Configuration(proxyBeanMethods = false)
@ConditionalOnProperty(KubernetesConfiguration.TEMPLATE)
class KubernetesConfiguration {
  static final String TEMPLATE = "boostyard.kubernetes-template";
  private static final String KUBECONFIG = "boostyard.kubernetes-config";
  private static final int PATIENCE_MILLIS = 10_000;

  @Bean
  JobTemplate jobTemplate(Environment settings) {
    String file = settings.getRequiredProperty(TEMPLATE);
    try {
      return new JobTemplate(
          Files.readString(Path.of(file)),
          settings.getProperty("boostyard.kubernetes-by-default", Boolean.class, true));
    } catch (IOException | RuntimeException e) {
      throw new InvalidConfigurationPropertyValueException(TEMPLATE, file, e.toString());
    }
  }

  /** Without a kubeconfig file, the client finds the service account of its pod. */
  @Bean
  KubernetesClient kubernetesClient(Environment settings) {
    String file = settings.getProperty(KUBECONFIG, "");
    Config config =
        file.isEmpty() ? Config.autoConfigure(null) : Config.fromKubeconfig(new File(file));
    config.setRequestTimeout(PATIENCE_MILLIS);
    // The next pass tries again, and meanwhile jobs can say what they wait for.
    config.setRequestRetryBackoffLimit(0);
    return new KubernetesClientBuilder().withConfig(config).build();
  }

  @Bean
  Reconciler reconciler(
      KubernetesClient client, JobTemplate template, OnDemandJobs jobs, Clock clock) {
    return new Reconciler(new AgentJobs(client, template), jobs, clock);
  }
}
