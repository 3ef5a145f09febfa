package dev.boostyard.service.web;

import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.io.Resource;
import org.springframework.http.CacheControl;
import org.springframework.web.servlet.HandlerInterceptor;
import org.springframework.web.servlet.config.annotation.InterceptorRegistry;
import org.springframework.web.servlet.config.annotation.ResourceHandlerRegistry;
import org.springframework.web.servlet.config.annotation.ViewControllerRegistry;
import org.springframework.web.servlet.config.annotation.WebMvcConfigurer;
import org.springframework.web.servlet.resource.PathResourceResolver;

/** Serves the web UI: its files, and for every other path under /ui its one page. */
@Configuration(proxyBeanMethods = false)
class WebUi implements WebMvcConfigurer, HandlerInterceptor {
  private static final String FILES = "classpath:/boostyard-ui/";

  /** Trusted Types with no policy: the browser refuses to parse any string as markup or script. */
  private static final String POLICY =
      "default-src 'none'; script-src 'self'; style-src 'self'; font-src 'self'; img-src 'self';"
          + " connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none';"
          + " require-trusted-types-for 'script'; trusted-types 'none'";

  @Override
  public void addViewControllers(ViewControllerRegistry registry) {
    for (String entrance : new String[] {"/", "/ui", "/ui/"}) {
      registry.addRedirectViewController(entrance, "/ui/jobs");
    }
  }

  @Override
  public void addResourceHandlers(ResourceHandlerRegistry registry) {
    // Their names hold hashes of their contents.
    registry
        .addResourceHandler("/ui/assets/**")
        .addResourceLocations(FILES + "assets/")
        .setCacheControl(CacheControl.maxAge(Duration.ofDays(365)).immutable());
    // A reproducible build gives the page the same time in every release.
    registry
        .addResourceHandler("/ui/**")
        .addResourceLocations(FILES)
        .setUseLastModified(false)
        .setCacheControl(CacheControl.noCache())
        .resourceChain(false)
        .addResolver(
            new PathResourceResolver() {
              @Override
              protected @Nullable Resource getResource(String path, Resource folder)
                  throws IOException {
                return super.getResource("index.html", folder);
              }
            });
  }

  @Override
  public void addInterceptors(InterceptorRegistry registry) {
    registry.addInterceptor(this).addPathPatterns("/ui/**");
  }

  @Override
  public boolean preHandle(
      HttpServletRequest request, HttpServletResponse response, Object handler) {
    response.setHeader("Content-Security-Policy", POLICY);
    response.setHeader("Referrer-Policy", "same-origin");
    response.setHeader("Cross-Origin-Opener-Policy", "same-origin");
    return true;
  }
}
