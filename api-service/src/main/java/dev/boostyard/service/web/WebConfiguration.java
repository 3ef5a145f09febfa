package dev.boostyard.service.web;

import dev.boostyard.service.admission.DisconnectValve;
import java.util.List;
import org.springframework.boot.tomcat.servlet.TomcatServletWebServerFactory;
import org.springframework.boot.web.server.WebServerFactoryCustomizer;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.web.method.support.HandlerMethodArgumentResolver;
import org.springframework.web.servlet.config.annotation.InterceptorRegistry;
import org.springframework.web.servlet.config.annotation.WebMvcConfigurer;
import tools.jackson.databind.json.JsonMapper;

@Configuration(proxyBeanMethods = false)
class WebConfiguration implements WebMvcConfigurer {
  private final JsonMapper json = StrictJson.mapper();

  @Bean
  JsonMapper jsonMapper() {
    return json;
  }

  @Bean
  static WebServerFactoryCustomizer<TomcatServletWebServerFactory> tomcatCustomizer() {
    return tomcat -> {
      // curl labels an upload as a form, and Tomcat would eat it in search of parameters.
      tomcat.addConnectorCustomizers(connector -> connector.setParseBodyMethods(""));
      // A client that asks before it sends a body hears of a refusal without sending it.
      tomcat.addConnectorCustomizers(
          connector -> connector.setProperty("continueResponseTiming", "onRead"));
      tomcat.addContextValves(new DisconnectValve());
      tomcat.addContextCustomizers(
          context -> context.getParent().getPipeline().addValve(new ProblemValve()));
    };
  }

  @Override
  public void addInterceptors(InterceptorRegistry registry) {
    registry.addInterceptor(new KnownParameters()).addPathPatterns("/api/**");
  }

  @Override
  public void addArgumentResolvers(List<HandlerMethodArgumentResolver> resolvers) {
    resolvers.add(new QueryRecordResolver(json));
  }
}
