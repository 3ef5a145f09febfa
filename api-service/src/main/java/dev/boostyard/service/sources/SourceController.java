package dev.boostyard.service.sources;

import static java.util.Objects.requireNonNullElse;

import dev.boostyard.api.AllowedSource;
import dev.boostyard.api.Page;
import dev.boostyard.api.Role;
import dev.boostyard.api.SourceGrant;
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

/** Say where teams may register data. */
@RestController
@RequestMapping("/api/v1/sources")
@Tag(name = "Sources")
class SourceController {
  private final AllowedSources sources;

  SourceController(AllowedSources sources) {
    this.sources = sources;
  }

  /** Allows a team a folder or an s3:// prefix, to read and perhaps to write. For operators. */
  @PostMapping
  @Needs(Role.ADMIN)
  @ResponseStatus(HttpStatus.CREATED)
  AllowedSource allowSource(@RequestAttribute Caller caller, @RequestBody SourceGrant grant) {
    caller.requireOperator("allow a source");
    return sources.allow(
        requireNonNullElse(grant.team(), caller.team()), grant.prefix(), grant.writable());
  }

  /** Lists the team's prefixes, newest first. An operator sees those of all teams. */
  @GetMapping
  Page<AllowedSource> listSources(@RequestAttribute Caller caller, @QueryRecord PageRequest page) {
    return caller.isOperator() ? sources.listAll(page) : sources.list(caller.team(), page);
  }

  /** Withdraws a prefix. Datasets under it stay listed, but cannot be read. For operators. */
  @DeleteMapping("/{id}")
  @Needs(Role.ADMIN)
  @ResponseStatus(HttpStatus.NO_CONTENT)
  void withdrawSource(@RequestAttribute Caller caller, @PathVariable String id) {
    caller.requireOperator("withdraw a source");
    sources.withdraw(sources.find(id));
  }
}
