package dev.boostyard.service.access;

import dev.boostyard.service.admission.Admission;
import dev.boostyard.service.admission.DisconnectValve;
import dev.boostyard.service.admission.Work;
import dev.boostyard.service.errors.ApiException;
import dev.boostyard.service.errors.Problems;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import org.springframework.stereotype.Component;
import org.springframework.web.filter.OncePerRequestFilter;

/** Runs each REST request that has a caller as a {@link Work}. Health checks have none. */
@Component
class AdmissionFilter extends OncePerRequestFilter {
  private final Admission admission;

  AdmissionFilter(Admission admission) {
    this.admission = admission;
  }

  @Override
  protected void doFilterInternal(
      HttpServletRequest request, HttpServletResponse response, FilterChain chain)
      throws ServletException, IOException {
    // Prometheus is needed most when its team is busiest.
    if (!(request.getAttribute("caller") instanceof Caller caller)
        || request.getServletPath().startsWith("/actuator/")) {
      chain.doFilter(request, response);
      return;
    }
    Work work;
    try {
      work = admission.open(caller.team(), DisconnectValve.probeOf(request));
    } catch (ApiException refusal) {
      Problems.write(refusal.problem(), request, response);
      return;
    }
    try (work) {
      work.bound()
          .call(
              () -> {
                chain.doFilter(request, response);
                return work;
              });
    } catch (IOException | ServletException | RuntimeException e) {
      throw e;
    } catch (Exception e) {
      throw new ServletException(e);
    }
  }
}
