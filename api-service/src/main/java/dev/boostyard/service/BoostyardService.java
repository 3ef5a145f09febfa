package dev.boostyard.service;

import dev.boostyard.service.access.SignInLinks;
import dev.boostyard.service.home.Announcement;
import java.io.IOException;
import java.net.URI;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.springframework.boot.SpringApplication;
import org.springframework.context.ApplicationListener;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.event.ContextClosedEvent;
import org.springframework.core.Ordered;

/** Runs the service, as a program or inside another one. */
public final class BoostyardService implements AutoCloseable {
  private final ConfigurableApplicationContext context;

  private BoostyardService(ConfigurableApplicationContext context) {
    this.context = context;
  }

  public static void main(String[] args) {
    try {
      start(args);
    } catch (RuntimeException _) {
      // Spring has logged the cause.
      System.exit(1);
    }
  }

  /** Returns once the service is ready. Settings are written like {@code --boostyard.port=0}. */
  public static BoostyardService start(String... args) {
    return start(List.of(), args);
  }

  static BoostyardService start(List<Object> extraBeans, String... args) {
    SpringApplication application = new SpringApplication(ServiceConfiguration.class);
    // Not application.properties, which a user's working folder may hold for another program.
    application.setDefaultProperties(Map.of("spring.config.name", "boostyard-service"));
    application.addInitializers(
        context ->
            extraBeans.forEach(
                bean ->
                    context.getBeanFactory().registerSingleton(bean.getClass().getName(), bean)));
    return new BoostyardService(application.run(args));
  }

  /** Where local clients reach REST. */
  public URI url() {
    return context.getBean(Announcement.class).url();
  }

  /** A link that signs one browser in to the web UI with the home's token, within 15 minutes. */
  public URI newSignInLink() throws IOException {
    return context.getBean(SignInLinks.class).create();
  }

  /** Runs an action when the service is told to stop, while it still serves its agents. */
  public void beforeStopping(Runnable action) {
    context.addApplicationListener(new FirstOnClose(action));
  }

  private record FirstOnClose(Runnable action)
      implements ApplicationListener<ContextClosedEvent>, Ordered {
    @Override
    public void onApplicationEvent(ContextClosedEvent event) {
      action.run();
    }

    @Override
    public int getOrder() {
      return HIGHEST_PRECEDENCE;
    }
  }

  <T> T bean(Class<T> type) {
    return context.getBean(type);
  }

  <T> Collection<T> beans(Class<T> type) {
    return context.getBeansOfType(type).values();
  }

  @Override
  public void close() {
    context.close();
  }
}
