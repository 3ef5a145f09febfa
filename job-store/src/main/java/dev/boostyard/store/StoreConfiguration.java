package dev.boostyard.store;

import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.boot.persistence.autoconfigure.EntityScan;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.ComponentScan;
import org.springframework.context.annotation.Configuration;
import org.springframework.data.jpa.repository.config.EnableJpaRepositories;
import org.springframework.data.repository.Repository;
import org.springframework.data.repository.config.BootstrapMode;

/** Import this to get the store's repositories. */
@Configuration(proxyBeanMethods = false)
@ComponentScan
@EntityScan
@EnableJpaRepositories(bootstrapMode = BootstrapMode.DEFERRED)
public class StoreConfiguration {
  /**
   * Spring would make the repositories once servers and routines run, and can deadlock with one of
   * their threads that asks for a repository just then.
   */
  @Bean
  SmartInitializingSingleton repositoriesBeforeThreads(ListableBeanFactory beans) {
    return () -> beans.getBeansOfType(Repository.class);
  }
}
