package dev.boostyard.service.sites;

import dev.boostyard.api.Page;
import dev.boostyard.api.Role;
import dev.boostyard.api.Site;
import dev.boostyard.api.SiteCredentials;
import dev.boostyard.api.SiteRequest;
import dev.boostyard.service.access.Caller;
import dev.boostyard.service.access.Needs;
import dev.boostyard.service.web.PageRequest;
import dev.boostyard.service.web.QueryRecord;
import io.swagger.v3.oas.annotations.tags.Tag;
import org.springframework.http.HttpStatus;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestAttribute;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;

/** Organisations that train together and keep their rows. */
@RestController
@RequestMapping("/api/v1/sites")
@Tag(name = "Sites")
class SiteController {
  private final SiteRegister register;

  SiteController(SiteRegister register) {
    this.register = register;
  }

  /** Adds a site, or renews one that is revoked or has expired. For operators. */
  @PostMapping
  @Needs(Role.ADMIN)
  @ResponseStatus(HttpStatus.CREATED)
  SiteCredentials addSite(@RequestAttribute Caller caller, @RequestBody SiteRequest request) {
    caller.requireOperator("add a site");
    return register.add(caller, request);
  }

  /** Lists, by name, the sites whose agents serve your team. An operator sees all. */
  @GetMapping
  Page<Site> listSites(@RequestAttribute Caller caller, @QueryRecord PageRequest page) {
    return register.list(caller, page);
  }

  /** Revokes a site's token and certificate, and fails its unfinished jobs. For operators. */
  @DeleteMapping("/{name}")
  @Needs(Role.ADMIN)
  @ResponseStatus(HttpStatus.NO_CONTENT)
  void revokeSite(@RequestAttribute Caller caller, @PathVariable String name) {
    caller.requireOperator("revoke a site");
    register.revoke(caller, name);
  }
}
