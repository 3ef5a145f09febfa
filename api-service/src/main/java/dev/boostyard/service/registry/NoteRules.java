package dev.boostyard.service.registry;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.CharMatcher;
import dev.boostyard.api.RegistryQuery;
import dev.boostyard.api.RegistryUpdate;
import dev.boostyard.service.errors.ApiException;
import dev.boostyard.store.models.Notes;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** The rules for descriptions and tags. */
final class NoteRules {
  private static final int DESCRIPTION_CHARACTERS = 4_000;
  private static final int MOST_TAGS = 64;
  private static final int VALUE_CHARACTERS = 256;
  private static final Pattern KEY = Pattern.compile("[\\w./-]{1,63}");

  private static final CharMatcher CONTROL =
      CharMatcher.javaIsoControl().and(CharMatcher.noneOf("\n\r\t"));

  private NoteRules() {}

  static Notes apply(RegistryUpdate update, Notes before) {
    Map<String, String> tags = new TreeMap<>(before.tags());
    requireNonNullElse(update.removeTags(), List.<String>of()).forEach(tags::remove);
    requireNonNullElse(update.tags(), Map.<String, String>of())
        .forEach(
            (key, value) -> {
              if (!KEY.matcher(key).matches()) {
                throw ApiException.invalid(
                        "a tag's key is '%s'; use 1 to 63 letters, digits, '.', '_', '-' and '/'",
                        key)
                    .about("tags");
              }
              tags.put(key, requireText("tags", value, VALUE_CHARACTERS));
            });
    if (tags.size() > MOST_TAGS) {
      throw ApiException.invalid("that makes %d tags, and there may be %d", tags.size(), MOST_TAGS)
          .about("tags");
    }
    String description = requireNonNullElse(update.description(), before.description());
    return new Notes(requireText("description", description, DESCRIPTION_CHARACTERS), tags);
  }

  /** Refuses a search for what no name could have. */
  static void checkSearch(RegistryQuery query) {
    requireText("search", requireNonNullElse(query.search(), ""), DESCRIPTION_CHARACTERS);
    requireText("alias", requireNonNullElse(query.alias(), ""), DESCRIPTION_CHARACTERS);
    if (query.tag() != null && query.tag().size() > MOST_TAGS) {
      throw ApiException.invalid(
              "tag is given %d times; give up to %d", query.tag().size(), MOST_TAGS)
          .about("tag");
    }
  }

  static long bytesOf(Notes notes) {
    return notes.description().length()
        + notes.tags().entrySet().stream()
            .mapToLong(tag -> tag.getKey().length() + tag.getValue().length())
            .sum();
  }

  private static String requireText(String field, String text, int mostCharacters) {
    if (text.length() > mostCharacters) {
      throw ApiException.invalid(
              "%s has a text of %d characters, and may have %d",
              field, text.length(), mostCharacters)
          .about(field);
    }
    if (CONTROL.matchesAnyOf(text)) {
      throw ApiException.invalid("%s has a control character; leave it out", field).about(field);
    }
    return text;
  }
}
