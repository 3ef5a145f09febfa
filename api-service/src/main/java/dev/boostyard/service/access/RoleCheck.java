package dev.boostyard.service.access;

import static java.util.Objects.requireNonNull;

import dev.boostyard.api.Role;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import org.springdoc.core.customizers.OperationCustomizer;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.Ordered;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.method.HandlerMethod;
import org.springframework.web.servlet.HandlerInterceptor;
import org.springframework.web.servlet.config.annotation.InterceptorRegistry;
import org.springframework.web.servlet.config.annotation.WebMvcConfigurer;

/** Holds every route to the role that it {@link Needs}, before its body is read. */
@Configuration(proxyBeanMethods = false)
class RoleCheck implements WebMvcConfigurer, HandlerInterceptor {
  @Override
  public void addInterceptors(InterceptorRegistry registry) {
    registry
        .addInterceptor(this)
        .addPathPatterns("/api/**", "/v2/**")
        .excludePathPatterns("/v2/health/*")
        .order(Ordered.HIGHEST_PRECEDENCE);
  }

  @Override
  public boolean preHandle(
      HttpServletRequest request, HttpServletResponse response, Object handler) {
    if (handler instanceof HandlerMethod route) {
      Caller caller = (Caller) requireNonNull(request.getAttribute(TokenFilter.CALLER));
      caller.requireAtLeast(neededBy(route));
    }
    return true;
  }

  /** Tells the readers of the OpenAPI document. */
  @Bean
  OperationCustomizer roleOfEachRoute() {
    return (operation, route) -> {
      operation.addExtension("x-role", Caller.nameOf(neededBy(route)));
      return operation;
    };
  }

  private static Role neededBy(HandlerMethod route) {
    Needs needs = route.getMethodAnnotation(Needs.class);
    if (needs != null) {
      return needs.value();
    }
    return route.hasMethodAnnotation(GetMapping.class) ? Role.VIEWER : Role.MEMBER;
  }
}
