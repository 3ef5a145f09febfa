package dev.boostyard.service.access;

import dev.boostyard.api.BrowserSession;
import dev.boostyard.api.Role;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import org.springframework.http.HttpStatus;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestAttribute;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;

/** Sign a browser in and out. */
@RestController
@RequestMapping(SessionController.PATH)
@Tag(name = "Session")
class SessionController {
  static final String PATH = "/api/v1/session";

  private final BrowserSessions sessions;

  SessionController(BrowserSessions sessions) {
    this.sessions = sessions;
  }

  /** Signs in, and sets a cookie. The bearer is a token, or the code of a sign-in link. */
  @PostMapping
  @Needs(Role.VIEWER)
  @ResponseStatus(HttpStatus.CREATED)
  BrowserSession signIn(
      @RequestAttribute Caller caller, HttpServletRequest request, HttpServletResponse response) {
    return sessions.open(caller, request, response);
  }

  /** Signs out. The cookie's session ends, and its token stays valid. */
  @DeleteMapping
  @Needs(Role.VIEWER)
  @ResponseStatus(HttpStatus.NO_CONTENT)
  void signOut(HttpServletRequest request, HttpServletResponse response) {
    sessions.close(request, response);
  }
}
