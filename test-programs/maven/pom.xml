<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>sample</groupId>
  <artifactId>sample</artifactId>
  <version>1</version>
  <packaging>pom</packaging>

  <modules>
    <module>ledger</module>
    <module>bank</module>
  </modules>

  <properties>
    <maven.compiler.release>17</maven.compiler.release>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
    <currency>EUR</currency>
  </properties>

  <dependencies>
    <!-- Surefire adds the engine. -->
    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter-api</artifactId>
      <version>5.11.4</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <version>3.13.0</version>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <version>3.5.2</version>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <!-- mvn test-compile heddle:test -Dheddle.repository=file:///path/to/target/dist/maven -->
    <profile>
      <id>heddle</id>
      <activation>
        <property>
          <name>heddle.repository</name>
        </property>
      </activation>
      <repositories>
        <repository>
          <id>heddle</id>
          <url>${heddle.repository}</url>
        </repository>
      </repositories>
      <pluginRepositories>
        <pluginRepository>
          <id>heddle</id>
          <url>${heddle.repository}</url>
        </pluginRepository>
      </pluginRepositories>
      <build>
        <plugins>
          <plugin>
            <groupId>heddle</groupId>
            <artifactId>heddle-maven-plugin</artifactId>
            <version>0.1.0</version>
            <executions>
              <execution>
                <goals>
                  <goal>test</goal>
                </goals>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
