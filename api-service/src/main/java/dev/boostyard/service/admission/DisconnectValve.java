package dev.boostyard.service.admission;

import static java.util.Objects.requireNonNull;

import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import java.util.function.BooleanSupplier;
import org.apache.catalina.connector.Request;
import org.apache.catalina.connector.Response;
import org.apache.catalina.valves.ValveBase;
import org.apache.coyote.ActionCode;

/** Lets a request ask whether its client has hung up, which the servlet API tells only a writer. */
public final class DisconnectValve extends ValveBase {
  private static final String PROBE = DisconnectValve.class.getName();

  @Override
  public void invoke(Request request, Response response) throws IOException, ServletException {
    request.setAttribute(PROBE, (BooleanSupplier) () -> hasHungUp(request));
    getNext().invoke(request, response);
  }

  /** For the request's own thread only. */
  public static BooleanSupplier probeOf(HttpServletRequest request) {
    return (BooleanSupplier) requireNonNull(request.getAttribute(PROBE));
  }

  /**
   * Tomcat reads without blocking, and reports the end of the stream as one available byte. A
   * pipelined request has more.
   */
  private static boolean hasHungUp(Request request) {
    if (!request.isFinished()) {
      return false;
    }
    request.getCoyoteRequest().action(ActionCode.AVAILABLE, true);
    return request.getCoyoteRequest().getAvailable() == 1;
  }
}
